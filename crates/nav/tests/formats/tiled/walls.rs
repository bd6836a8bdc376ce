//! What says that a thing blocks, and what happens if nothing does.

use throng_nav::{MapOptions, parse_map};

use super::{COLLIDES, PASSABLE, check_picture, layer, read, tmj, tmx};
use crate::support::{Folder, picture};

const CORNER: &str = "1000 0000 0000";
const ROCK: &str = "0000 0000 0003";
const BOX: &str = "x='16' width='16' height='8'";

fn with_chosen(names: &[&str], body: &str) -> Result<String, String> {
    let options = names.iter().copied().fold(MapOptions::default(), MapOptions::collision_layer);
    Folder::new().level("a", tmx(body), &options).map(|level| picture(&level.grid))
}

fn layer_with(properties: &str, attributes: &str, digits: &str) -> String {
    layer(attributes, digits).replace("<data", &format!("{properties}<data"))
}

fn property(name: &str, value: &str) -> String {
    format!("<properties><property name='{name}' value='{value}'/></properties>")
}

#[test]
fn every_collision_layer_blocks_even_if_hidden_or_in_groups() {
    let hidden = layer("name='COLLISIONS' visible='0'", "0100 0000 0000");
    let body = layer("name='Collision'", CORNER)
        + &format!("<group visible='0'><group>{hidden}</group></group>")
        + &layer("name='collision notes'", "0010 0000 0003");
    check_picture(&tmx(&body), "##.. .... ...#");
}

#[test]
fn a_name_a_class_or_a_property_makes_a_collision_layer_of_a_layer_or_a_group() {
    let object = format!("<object {BOX} visible='0'/>");
    for (attributes, properties) in [
        ("name='Collision Layer 2'", ""),
        ("name='colliderObjects'", ""),
        ("class='Collision'", ""),
        ("name='Houses'", COLLIDES),
    ] {
        let objects = format!("<objectgroup {attributes}>{properties}{object}</objectgroup>");
        let own = layer_with(properties, attributes, CORNER) + &objects;
        let inside =
            layer("", CORNER) + &format!("<group><objectgroup>{object}</objectgroup></group>");
        let grouped = format!("<group {attributes}>{properties}{inside}</group>");
        for body in [own, grouped] {
            check_picture(&tmx(&(body + &layer("", "1111 1111 1111"))), "##.. .... ....");
        }
    }
    let property = "'properties':[{'name':'collides', 'type':'bool', 'value':true}]";
    let tiles = "'width':4, 'height':3, 'data':[0,1,0,0, 0,0,0,0, 0,0,0,0]";
    check_picture(&tmj(&format!("{{{property}, {tiles}}}")), ".#.. .... ....");
    let group = format!("{{'type':'group', {property}, 'layers':[{{{tiles}}}]}}");
    check_picture(&tmj(&group), ".#.. .... ....");
}

#[test]
fn what_does_not_collide_is_left_out_but_opens_no_other_wall() {
    let doors = layer("name='collision'", "1440 0000 0000") + &layer("", "0030 0000 0000");
    check_picture(&tmx(&doors), "#.#. .... ....");
    let roofs = layer("", CORNER) + &layer_with(PASSABLE, "", "0130 0000 0000");
    check_picture(&tmx(&format!("<group name='collision'>{roofs}</group>")), "#... .... ....");
    let objects = format!(
        "<objectgroup name='collision'><object {BOX}>{PASSABLE}</object>\
         <object gid='3' x='32' y='8'>{PASSABLE}</object><object gid='4' type='door' y='16'/>\
         <object gid='1' y='24'/></objectgroup>"
    );
    check_picture(&tmx(&objects), ".... .... #...");
}

#[test]
fn an_object_blocks_on_any_layer_if_it_says_so_and_a_marker_never() {
    let objects = format!(
        "<objectgroup>{PASSABLE}<object {BOX}>{COLLIDES}</object><object gid='3' y='8'/></objectgroup>\
         <objectgroup><object type='Wall' y='9'/><object type='trigger' y='17'/></objectgroup>\
         <objectgroup name='collision'><object type='exit' x='50'/></objectgroup>"
    );
    check_picture(&tmx(&objects), ".#.. #... ....");
}

#[test]
fn other_words_for_collides_block_but_never_open() {
    let map = |properties: &str, name| {
        let tileset = format!("<tileset firstgid='6'><tile id='0'>{properties}</tile></tileset>");
        tmx(&(tileset + &layer(name, "6000 0000 0003")))
    };
    for (name, value) in
        [("Solid", "true"), ("blocked", ""), ("isWall", "1"), ("walkable", "false")]
    {
        check_picture(&map(&property(name, value), ""), "#... .... ...#");
    }
    for (name, value) in [("solid", "false"), ("collision", "splash.ogg"), ("walkable", "true")] {
        check_picture(&map(&property(name, value), ""), ".... .... ...#");
        check_picture(&map(&property(name, value), "name='collision'"), "#... .... ...#");
    }
}

#[test]
fn the_tiles_of_a_tileset_that_collides_do_so_too() {
    let tileset =
        format!("<tileset firstgid='6'>{COLLIDES}<tile id='1'>{PASSABLE}</tile></tileset>");
    check_picture(&tmx(&(tileset + &layer("", "6781 0000 0000"))), "#.#. .... ....");
}

#[test]
fn a_template_gives_its_shape_its_tile_and_its_properties() {
    let folder = Folder::new();
    let hook = "<polyline points='0,0 16,0 16,8'/>";
    folder
        .write("parts/fence.tx", format!("<template><object>{COLLIDES}{hook}</object></template>"));
    folder.write(
        "parts/rock.tj",
        r#"{"tileset":{"firstgid":11, "source":"tiles.tsx"}, "object":{"gid":13, "width":32}}"#,
    );
    let objects = format!(
        "<objectgroup><object template='parts/fence.tx' x='8' y='4'/>\
         <object template='parts/fence.tx' x='40' y='4'>{PASSABLE}</object>\
         <object template='parts/rock.tj' y='24'/>\
         <object template='parts/rock.tj' x='48' y='24' width='16' height='16'/></objectgroup>"
    );
    let level = folder.level("a", tmx(&objects), &MapOptions::default()).unwrap();
    assert_eq!(picture(&level.grid), "##.. .#.# ##.#");
}

#[test]
fn a_member_of_a_class_property_collides_but_sets_no_cost() {
    let members = "<property name='collides' value='true'/><property name='cost' value='900'/>";
    let tile = format!(
        "<tile id='0'><properties><property name='body' type='class'>\
         <properties>{members}</properties></property></properties></tile>"
    );
    let body = format!("<tileset firstgid='6'>{tile}</tileset>{}", layer("", "6000 0000 0000"));
    check_picture(&tmx(&body), "#... .... ....");
    let property = "{'name':'body', 'type':'class', 'value':{'inner':{'collides':true}}}";
    let objects = format!("{{'type':'objectgroup', 'objects':[{{'properties':[{property}]}}]}}");
    check_picture(&tmj(&objects), "#... .... ....");
}

#[test]
fn classes_have_the_defaults_of_the_project() {
    const PROJECT: &str = r#"{"folders":["."], "propertyTypes":[
      {"name":"Boulder", "type":"class", "members":[
        {"name":"body", "type":"class", "propertyType":"Physics", "value":{}}]},
      {"name":"Mud", "type":"class", "members":[
        {"name":"collision", "type":"string", "value":""}, {"name":"cost", "type":"int", "value":6}]},
      {"name":"Physics", "type":"class", "members":[{"name":"collides", "type":"bool", "value":true}]},
      {"name":"Side", "type":"enum", "values":["left", "right"]},
      {"name":"seat", "type":"class", "members":[{"name":"capacity", "type":"int", "value":3}]}]}"#;
    let body = format!(
        "<tileset firstgid='6'><tile id='0' type='Boulder'/><tile id='1' type='Mud'/>\
         <tile id='2' type='Boulder'>{PASSABLE}</tile></tileset>{}\
         <objectgroup><object type='Physics' y='9'/><object type='seat' y='17'/></objectgroup>",
        layer("", "6780 0000 0000")
    );
    let map = tmx(&body).replace("source='parts/tiles.tsx'", "");
    let folder = Folder::new();
    folder.write("game.tiled-project", PROJECT);
    let found = folder.level("maps/town/a.tmx", &map, &MapOptions::default()).unwrap();
    assert_eq!((&*picture(&found.grid), found.markers[0].capacity), ("#6.. #... ....", Some(3)));
    let named = MapOptions::default().project("any");
    assert_eq!(parse_map(map.as_bytes(), "a", &named, |_| Ok(PROJECT.into())).unwrap(), found);

    folder.write("game.tiled-project", "{\n\"folders\"}");
    let message = folder.level("maps/a.tmx", &map, &MapOptions::default()).unwrap_err();
    assert!(message.contains("game.tiled-project:2: malformed"), "{message}");
}

#[test]
fn chosen_layers_replace_the_usual_names_but_not_what_collides() {
    let body = layer("name='collision'", "1000 0000 0003")
        + &layer("name='Walls'", "0100 0000 0000")
        + &layer("name='walls'", "0010 0000 0000")
        + &layer_with(COLLIDES, "", "0000 0000 1000")
        + "<group name='Props'><objectgroup name='Posts'><object y='9'/></objectgroup></group>";
    assert_eq!(with_chosen(&["Walls"], &body).unwrap(), ".#.. .... #..#");
    assert_eq!(with_chosen(&["WALLS"], &body).unwrap(), ".##. .... #..#");
    assert_eq!(with_chosen(&["Walls", "collision", "posts"], &body).unwrap(), "##.. #... #..#");
    assert_eq!(with_chosen(&["Props"], &body).unwrap(), ".... #... #..#");
    assert_eq!(with_chosen(&["none"], &body).unwrap(), ".... .... #..#");
}

#[test]
fn each_chosen_layer_must_exist() {
    let body = format!(
        "<imagelayer name='sky'/><group name='g'>{}</group>",
        layer("name='a &amp; b'", CORNER)
    );
    for name in ["walls", "sky"] {
        let expected = format!(
            "a: no tile layer, object layer or group is named `{name}`; the layers are \
             `sky` (image), `g` (group), `a & b` (tiles)"
        );
        assert_eq!(with_chosen(&["g", name], &body), Err(expected));
    }
}

#[test]
fn a_map_with_no_walls_is_refused_unless_it_is_meant_to_be_open() {
    let body = layer("name='Grass'", CORNER) + "<imagelayer name='collision'/>";
    let expected = |tiles| {
        Err(format!(
            "a: found no walls: no layer of tiles or objects is named `collision` or has a true \
             `collides` property, and {tiles}; the layers are `Grass` (tiles), `collision` (image); \
             pick one with --collision-layer NAME (in code, `MapOptions::collision_layer`), or give \
             the name `none` if the map has no walls"
        ))
    };
    assert_eq!(read(&tmx(&body)), expected("the tiles that collide are not on the map"));
    let plain_tiles = tmx(&body).replace("source='parts/tiles.tsx'", "");
    assert_eq!(read(&plain_tiles), expected("no tile has that property or a collision shape"));

    assert_eq!(with_chosen(&["none"], &body).unwrap(), ".... .... ....");
    check_picture(&tmx(&(body + "<objectgroup name='collision'/>")), ".... .... ....");
}

#[test]
fn a_layer_that_sounds_like_walls_must_not_go_unused() {
    let body = layer("name='Rocks'", ROCK)
        + &layer("name='Outer Walls'", CORNER)
        + &format!("<group name='obstacles'><objectgroup><object {BOX}/></objectgroup></group>");
    assert_eq!(
        read(&tmx(&body)).unwrap_err(),
        "a: found what looks like walls in `Outer Walls` and `obstacles`, but nothing says that they \
         block; the layers are `Rocks` (tiles), `Outer Walls` (tiles), `obstacles` (group), \
         `` (objects); pick one with --collision-layer NAME (in code, `MapOptions::collision_layer`) \
         or several by repeating it, or give the name `none` to use no layer"
    );
    assert_eq!(with_chosen(&["Outer Walls", "obstacles"], &body).unwrap(), "##.. .... ...#");
}

#[test]
fn the_picture_of_a_wall_is_no_unused_wall() {
    for other in [
        layer("name='Walls'", "1000 1000 1000"),
        layer("name='Walls'", "0000 0000 0000"),
        layer("name='wall lamps'", "0100 0000 0000"),
        layer("name='AboveWalls'", "0100 0000 0000"),
        layer_with(PASSABLE, "name='Walls'", "0100 0000 0000"),
    ] {
        check_picture(&tmx(&(layer("name='collision'", CORNER) + &other)), "#... .... ....");
    }
}

#[test]
fn a_faulty_collides_on_a_layer_or_an_object_is_reported_with_its_line() {
    let faulty = format!("\n{}", property("collides", "ture"));
    for body in [
        layer_with(&faulty, "", ROCK),
        format!("<objectgroup><object>{faulty}</object></objectgroup>"),
    ] {
        let expected = "a:3: the collides is `ture`, but must be true or false";
        assert_eq!(read(&tmx(&body)).unwrap_err(), expected);
    }
}
