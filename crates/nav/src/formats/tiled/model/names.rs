//! What the name of a layer, a class or a property says about walls.

/// As a class or a property, each says that a thing blocks.
const BLOCKING: [&str; 11] = [
    "blocked",
    "blocking",
    "collidable",
    "collide",
    "collider",
    "collides",
    "collision",
    "impassable",
    "obstacle",
    "solid",
    "wall",
];

/// Layers with these names hold walls in some games, and only their images in others.
const WALL_LIKE: [&str; 6] =
    ["barrier", "block", "blocker", "boundaries", "colision", "unwalkable"];

/// Words that say nothing about what a layer is for.
const FILLERS: [&str; 7] = ["box", "boxes", "layer", "map", "object", "shape", "tile"];

/// With one of these, a name is about something else: `above walls`, `no collision`.
const QUALIFIERS: [&str; 8] = ["above", "behind", "below", "no", "non", "not", "over", "under"];

/// Such as `Collisions`, `collider` or `CollisionLayer2`.
pub(crate) fn is_collision_layer(name: &str) -> bool {
    matches!(&words(name)[..], [word] if is_among(word, &["collision", "collider"]))
}

/// Such as `Walls` or `outer_obstacles`, but not `wall lamps`.
pub(crate) fn sounds_like_walls(name: &str) -> bool {
    let words = words(name);
    words.last().is_some_and(|last| is_among(last, &BLOCKING) || is_among(last, &WALL_LIKE))
        && !words.iter().any(|word| QUALIFIERS.contains(&&**word))
}

/// Whether a class, or a true property, of this name blocks or lets pass.
pub(crate) fn blocks(name: &str) -> Option<bool> {
    let name = name.trim().to_ascii_lowercase();
    let name = name.strip_prefix("is").map_or(&*name, |rest| rest.trim_start_matches('_'));
    if is_among(name, &BLOCKING) {
        Some(true)
    } else {
        matches!(name, "passable" | "walkable").then_some(false)
    }
}

/// In the singular or the plural.
fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|word| list.contains(&word))
}

/// In lower case, without numbers and fillers.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if follows_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        follows_lower_case = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty() && !is_among(word, &FILLERS)).map(str::to_owned).collect()
}
