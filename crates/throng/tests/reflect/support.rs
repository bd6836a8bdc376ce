use throng::{ComponentDescription, DynamicValue, FieldType, World};

pub fn json(text: &str) -> DynamicValue {
    serde_json::from_str(text).unwrap()
}

/// Only plain fields, of mixed widths.
pub fn mana() -> ComponentDescription {
    ComponentDescription::new("Mana").field("rank", FieldType::U8, 1).field(
        "now",
        FieldType::F64,
        0.5,
    )
}

/// Fields that own memory, and links.
pub fn book() -> ComponentDescription {
    ComponentDescription::new("Book")
        .field("title", FieldType::Text, "untitled")
        .field("pages", FieldType::list(FieldType::U16), [1, 2])
        .field("owner", FieldType::Entity, ())
        .field("readers", FieldType::list(FieldType::Entity), ())
}

pub fn saved(world: &World) -> Vec<u8> {
    let mut save = Vec::new();
    world.save(&mut save).unwrap();
    save
}

#[track_caller]
pub fn refusal<T>(result: Result<T, impl std::fmt::Display>) -> String {
    result.err().expect("it should be refused").to_string()
}
