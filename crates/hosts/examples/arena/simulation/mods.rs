//! A mod is a data file. It defines a **run-time component**, and a rule that becomes a system.
//!
//! No Rust type stands behind the component, yet it is rolled back, hashed and saved like the rest.

use std::error::Error;

use serde::Deserialize;
use throng::prelude::*;
use throng::{ComponentDescription, DynamicBundle, DynamicQuery, QueryBuilder, with_query};

pub fn plugin(app: &mut App) {
    install(app, include_str!("../data/bandages.json"))
        .unwrap_or_else(|error| panic!("bandages.json: {error}"));
}

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Mod {
    component: ComponentDescription,
    /// Each entity with this component gets the mod's.
    given_to: String,
    rule: Rule,
}

/// Every so many ticks, spends one from a field of the mod's component to raise a field of another.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    every: std::num::NonZeroU64,
    spend: String,
    component: String,
    raise: String,
    up_to: String,
}

fn install(app: &mut App, text: &str) -> Outcome {
    let Mod { component, given_to, rule } = serde_json::from_str(text)?;
    let added = app.define_component(&component)?;
    let holder = app.schema().component_type(&given_to)?;
    let raised = app.schema().component_type(&rule.component)?;

    let lacking = QueryBuilder::new().with(holder).without(added).build()?;
    let give = move |mut lacking: DynamicQuery, mut commands: Commands| -> Outcome {
        for chunk in lacking.chunks() {
            for &entity in chunk.entities() {
                commands.insert_dynamic(entity, DynamicBundle::new().with_default(added)?);
            }
        }
        Ok(())
    };
    app.add_systems(
        Tick,
        with_query(lacking, give).named(format!("give {}", component.name).leak()),
    );

    let users = QueryBuilder::new().write(added).write(raised).build()?;
    let is_due = every(rule.every.get());
    let apply = with_query(users, move |users: DynamicQuery| rule.apply(users));
    app.add_systems(Tick, apply.named(format!("use {}", component.name).leak()).run_if(is_due));
    Ok(())
}

impl Rule {
    fn apply(&self, mut users: DynamicQuery) -> Outcome {
        for mut chunk in users.chunks() {
            let [mut added, mut raised] = chunk.split();
            for (row, left) in added.field_mut::<u32>(&self.spend)?.enumerate() {
                let now = raised.get(row, &self.raise)?.as_i64().ok_or("`raise` is no integer")?;
                let most = raised.get(row, &self.up_to)?.as_i64().ok_or("`up_to` is no integer")?;
                if *left > 0 && now < most {
                    *left -= 1;
                    raised.set(row, &self.raise, now + 1)?;
                }
            }
        }
        Ok(())
    }
}
