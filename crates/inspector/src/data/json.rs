//! Values as the user types them.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use throng::DynamicValue;

/// Unlike serde_json by itself, it keeps all the digits of a number of over 64 bits.
pub(crate) fn parse_json(text: &str) -> serde_json::Result<DynamicValue> {
    // This also refuses what is nested too deeply.
    let (value, text): (DynamicValue, _) = (serde_json::from_str(text)?, text.trim());
    if value.as_list().is_some() {
        let items = serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter();
        items
            .map(|item| parse_json(item.get()))
            .collect::<Result<Vec<_>, _>>()
            .map(DynamicValue::list)
    } else if let Some(fields) = value.as_fields() {
        let raw: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
        let fields = fields.iter().map(|(name, _)| Ok((name, parse_json(raw[name].get())?)));
        fields.collect::<Result<Vec<_>, _>>().map(DynamicValue::fields)
    } else {
        let whole =
            text.parse::<i128>().map(Into::into).or_else(|_| text.parse::<u128>().map(Into::into));
        Ok(whole.unwrap_or(value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_number_keeps_its_digits_at_any_depth() {
        let value =
            parse_json(&format!(r#" {{"b": [{}, -1], "a": 0.5}} "#, u128::MAX - 1)).unwrap();
        assert_eq!(value.to_string(), format!("{{b: [{}, -1], a: 0.5}}", u128::MAX - 1));
        assert!(parse_json("[1,").is_err());
    }
}
