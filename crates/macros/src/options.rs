//! The options in `#[component(...)]`, `#[resource(...)]` and `#[event(...)]`.

use syn::{Attribute, Expr};

use crate::derived::Derived;

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) name: Option<Expr>,
    pub(crate) version: Option<Expr>,
    pub(crate) transient: bool,
    pub(crate) enableable: bool,
    pub(crate) track_added: bool,
    pub(crate) track_removed: bool,
    pub(crate) track_changes: bool,
    pub(crate) on_add: Option<Expr>,
    pub(crate) on_replace: Option<Expr>,
    pub(crate) on_remove: Option<Expr>,
}

impl Options {
    pub(crate) fn parse(attributes: &[Attribute], derived: Derived) -> syn::Result<Self> {
        let mut options = Self::default();
        let is_component = derived == Derived::Component;
        for attribute in attributes.iter().filter(|it| it.path().is_ident(derived.attribute())) {
            attribute.parse_nested_meta(|meta| {
                let word = meta.path.get_ident().map(ToString::to_string).unwrap_or_default();
                match word.as_str() {
                    "name" => options.name = Some(meta.value()?.parse()?),
                    "version" => options.version = Some(meta.value()?.parse()?),
                    "transient" if derived == Derived::SharedComponent => {
                        return Err(meta.error(
                            "shared values decide the order of rows, so they cannot be transient",
                        ));
                    }
                    "transient" => options.transient = true,
                    "enableable" if is_component => options.enableable = true,
                    "track_added" if is_component => options.track_added = true,
                    "track_removed" if is_component => options.track_removed = true,
                    "track_changes" if derived == Derived::Resource => options.track_changes = true,
                    "on_add" if is_component => options.on_add = Some(meta.value()?.parse()?),
                    "on_replace" if is_component => options.on_replace = Some(meta.value()?.parse()?),
                    "on_remove" if is_component => options.on_remove = Some(meta.value()?.parse()?),
                    _ if is_component => {
                        return Err(meta.error(
                            "expected `name = \"...\"`, `version = N`, `transient`, `enableable`, `track_added`, `track_removed`, `on_add = f`, `on_replace = f` or `on_remove = f`",
                        ));
                    }
                    _ if derived == Derived::Resource => {
                        return Err(meta.error("expected `name = \"...\"`, `version = N`, `transient` or `track_changes`"));
                    }
                    _ => return Err(meta.error("expected `name = \"...\"`, `version = N` or `transient`")),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}
