//! Doors, links and floors.

use throng_nav::{Cell, Door, Floor, Keys, Link, NavMap};

use super::{check_error, layer, read, tmj, tmx};

/// Two floors, with a wall in the third column between them. Objects begin on line 3.
fn with_objects(objects: &[String]) -> String {
    let walls = layer("name='collision'", "0010 0010 0010");
    tmx(&format!("{walls}<objectgroup>\n{}</objectgroup>", objects.join("\n")))
}

/// An object on the cell (`x`, `y`), with `name=value` properties.
fn object(attributes: &str, (x, y): (u16, u16), properties: &[&str]) -> String {
    let property = |text: &&str| {
        let (name, value) = text.split_once('=').unwrap();
        format!("<property name='{name}' value='{value}'/>")
    };
    let properties = String::from_iter(properties.iter().map(property));
    let place = format!("x='{}' y='{}'", x * 16, y * 8);
    let size = if attributes.contains("width") { "" } else { "width='16' height='8'" };
    format!("<object {attributes} {place} {size}><properties>{properties}</properties></object>")
}

fn map_of(objects: &[String]) -> NavMap {
    read(&with_objects(objects)).unwrap().to_map().unwrap()
}

fn links_of(map: &NavMap) -> Vec<Link> {
    map.links().map(|(_, link)| link.clone()).collect()
}

#[test]
fn a_door_guards_each_open_cell_that_it_covers() {
    let map = map_of(&[
        object("type='Door' width='48' height='8'", (0, 1), &["keys=0, 3", "opening=2"]),
        object("class='door'", (3, 2), &["locked=true", "keys="]),
    ]);
    let wide = Door::new().for_keys(Keys::key(0) | Keys::key(3)).opening(2);
    let expected = [((0, 1), wide), ((1, 1), wide), ((3, 2), Door::new().locked(true))];
    assert!(map.doors().eq(expected.map(|((x, y), door)| (Cell::new(x, y), door))));
}

#[test]
fn a_link_follows_the_references_from_stop_to_stop() {
    let map = map_of(&[
        object("id='1' type='lift'", (3, 0), &["to=3", "capacity=2"]),
        object("id='2' type='lift'", (0, 0), &["to=1", "cost=9", "one_way=true"]),
        object("id='3' type='lift'", (3, 1), &["to=0", "cost=1"]),
        object("id='4' type='stairs'", (0, 2), &["to=5"]),
        object("id='5' type='stairs'", (3, 2), &["to=4", "keys=1"]),
    ]);
    let lift = Link::lift([(0, 0), (3, 0), (3, 1)].map(|(x, y)| Cell::new(x, y)));
    let stairs = Link::stairs(Cell::new(0, 2), Cell::new(3, 2)).for_keys(Keys::key(1));
    assert_eq!(links_of(&map), [lift.cost(9).capacity(2).one_way(), stairs]);
}

#[test]
fn floors_go_by_their_level() {
    let map = map_of(&[
        object("type='floor' name='Hall' width='32' height='24'", (0, 0), &["level=0"]),
        object("type='floor' name='Cellar' width='16' height='24'", (3, 0), &["level=-1"]),
    ]);
    let cellar = Floor::new("Cellar", Cell::new(3, 0), Cell::new(3, 2));
    assert_eq!(map.floors(), [cellar, Floor::new("Hall", Cell::new(0, 0), Cell::new(1, 2))]);
}

#[test]
fn json_gives_the_same_building() {
    let layers = "{'type':'tilelayer', 'name':'collision', 'width':4, 'height':3, 'data':[0,0,1,0,0,0,1,0,0,0,1,0]},
        {'type':'objectgroup', 'objects':[
          {'id':7, 'type':'ladder', 'x':8, 'y':4, 'point':true, 'properties':[
            {'name':'to', 'type':'object', 'value':8}, {'name':'locked', 'type':'bool', 'value':true}]},
          {'id':8, 'type':'', 'x':56, 'y':4, 'point':true},
          {'id':9, 'type':'door', 'x':8, 'y':12, 'point':true, 'properties':[{'name':'keys', 'type':'int', 'value':4}]}]}";
    let map = read(&tmj(layers)).unwrap().to_map().unwrap();
    assert_eq!(links_of(&map), [Link::ladder(Cell::new(0, 0), Cell::new(3, 0)).locked(true)]);
    assert!(map.doors().eq([(Cell::new(0, 1), Door::new().for_keys(Keys::key(4)))]));
}

#[test]
fn objects_that_mean_something_else_to_their_game_are_passed_over() {
    let map = map_of(&[
        object("type='door'", (2, 0), &["to=shop.tmx", "locked=by night"]),
        object("type='stairs'", (0, 0), &["to=cellar.tmx"]),
        object("type='floor'", (0, 0), &[]),
        object("type='chest'", (0, 0), &["keys=gold", "level=high"]),
    ]);
    assert!(map.building().is_empty());
}

#[test]
fn a_fault_names_its_object_and_line() {
    let check = |objects: &[String], start| check_error(&with_objects(objects), start);
    let stop = |cell| object("id='2' name='top'", cell, &[]);
    let stairs = object("id='1' type='stairs' name='main'", (0, 0), &["to=2"]);
    check(&[object("type='door'", (2, 0), &["keys=1"])], "a:3: the door covers no open cell");
    check(&[object("type='door'", (0, 0), &["keys=32"])], "a:3: ");
    check(
        std::slice::from_ref(&stairs),
        "a:3: the property `to` of the stairs `main` refers to object 2",
    );
    check(&[stairs.clone(), stop((2, 0))], "a:4: the stop `top` covers no open cell");
    check(&[stairs, stop((0, 0))], "a:3: the stairs `main` is refused: a link stops twice");
    let floor = |cell| object("type='floor'", cell, &["level=1"]);
    check(&[floor((0, 0)), floor((0, 0))], "a:4: the floor is refused: floors 0 and 1 overlap");
    check(&[floor((9, 0))], "a:3: the floor is outside the map");
}
