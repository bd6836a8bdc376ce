//! What the two serializers, of saves and of the hash, share about collections and structs.

/// Whether the order in which `Items` yields is an accident. Serde shows a set as a sequence, so
/// only the type that is given to `collect_seq` tells it from a list.
#[inline]
pub(super) fn is_unordered<Items>() -> bool {
    let name = std::any::type_name::<Items>();
    // The compiler folds this test, which settles the usual case.
    !name.starts_with("&alloc::") && !name.starts_with("&[") && names_a_hash_table(name)
}

fn names_a_hash_table(rust_name: &str) -> bool {
    // An adapter such as `Map<Iter<..>, F>` yields in the order of its first argument.
    let mut paths = rust_name.split('<').map(|path| path.trim_start_matches('&'));
    let source = paths.find(|path| !path.starts_with("core::iter::adapters::")).unwrap_or("");
    ["HashSet", "HashMap", "IndexSet"].iter().any(|name| source.ends_with(name))
        || ["std::collections::hash::", "hashbrown::"].iter().any(|it| source.starts_with(it))
}

/// Serde's seven traits for compound values differ only in their names.
macro_rules! compounds {
    ($($trait:ident for $type:ident { $($method:ident($($name:ident)?) => $own:ident),* })*) => {$(
        impl serde::ser::$trait for $type<'_> {
            type Ok = ();
            type Error = ValueError;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($name: &'static str,)?
                value: &T,
            ) -> Result<(), ValueError> {
                self.$own($($name,)? value)
            })*

            #[inline]
            fn end(self) -> Result<(), ValueError> {
                self.close()
            }
        }
    )*};
}

pub(super) use compounds;
