//! A small file of each format. The fuzz targets start from these too.

pub const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
pub const PLAIN: &str = "...#\n###.\n";
pub const SCENARIO: &str =
    "version 1\n0\tyard.map\t4\t2\t0\t0\t2\t0\t2\n3\tyard.map\t4\t2\t1\t0\t3\t1\t2.5\n";

pub const DYNAMIC: &str = "version 2\nheight 3\nwidth 4\ncost 1 octile\npatch parts/a.patch\n\
                           commands\nP 0 1 2 2\nQ 0 0 0 3 0 3\nQ 1 0 0 2 2 -1\n";
pub const PATCHES: &str = "type patch\npatches 2\npatch 0\nheight 2\nwidth 1\nmap\n@\n.\n\
                           patch 1\nheight 1\nwidth 2\nmap\n@.\n";

pub const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="8" infinite="0">
 <tileset firstgid="1" source="parts/tiles.tsx"/>
 <layer id="1" name="Ground" width="3" height="2">
  <data encoding="csv">
1,2,3,
1,1,1
</data>
 </layer>
 <group id="2" name="Rules">
  <layer id="3" name="Collision" width="3" height="2" visible="0">
   <data encoding="base64" compression="zlib">eJxjYEAARiQ2AAAkAAI=</data>
  </layer>
  <objectgroup id="4" name="Spots">
   <object id="1" template="parts/chair.tx" x="32" y="16"/>
   <object id="2" name="gate" type="exit" x="0" y="0">
    <polygon points="0,0 32,0 0,12"/>
   </object>
  </objectgroup>
 </group>
</map>
"#;

/// The twin of [`TMX`].
pub const TMJ: &str = r#"{ "height":2, "infinite":false,
 "layers":[
  { "data":[1, 2, 3,
     1, 1, 1], "height":2, "name":"Ground", "type":"tilelayer", "width":3 },
  { "name":"Rules", "type":"group", "layers":[
    { "compression":"zlib", "data":"eJxjYEAARiQ2AAAkAAI=", "encoding":"base64", "height":2,
      "name":"Collision", "type":"tilelayer", "visible":false, "width":3 },
    { "name":"Spots", "type":"objectgroup", "objects":[
      { "id":1, "template":"parts\/chair.tj", "x":32, "y":16 },
      { "id":2, "name":"gate", "type":"exit", "x":0, "y":0, "width":0, "height":0, "rotation":0,
        "polygon":[{ "x":0, "y":0 }, { "x":32, "y":0 }, { "x":0, "y":12 }] }] }] }],
 "orientation":"orthogonal",
 "tileheight":8, "tilesets":[{ "firstgid":1, "source":"parts\/tiles.tsj" }],
 "tilewidth":16, "type":"map", "version":"1.10", "width":3
}
"#;

/// With walls of many kinds.
pub const ISOMETRIC: &str = r#"<map orientation="isometric" width="2" height="1" tilewidth="16" tileheight="8">
<tileset firstgid="1" tilewidth="16" tileheight="24" objectalignment="center"><tileoffset x="1" y="2"/>
<grid orientation="isometric" width="16" height="8"/>
<tile id="0"><objectgroup><object width="8" height="4"><capsule/></object></objectgroup></tile></tileset>
<layer name="walls" width="2" height="1"><data encoding="csv">2684354561,0</data></layer>
<objectgroup name="collision"><object gid="1" x="8" width="4" height="9" rotation="30"/>
<object><polyline points="0,0 8,0 3,7"/></object></objectgroup></map>"#;

/// Tile 1 is plain, 2 costs 5, 3 collides, 4 is a seat for two, 5 costs 1, and 9 has a shape.
const TSX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tiles" tilewidth="16" tileheight="8" tilecount="9" columns="9">
 <image source="missing.png"/>
 <tile id="1"><properties><property name="cost" type="int" value="5"/></properties></tile>
 <tile id="2"><properties><property name="collides" type="bool" value="true"/></properties></tile>
 <tile id="3" type="seat"><properties>
  <property name="capacity" type="int" value="2"/>
  <property name="collides" type="bool" value="false"/>
  <property name="tint" type="color" value=""/>
 </properties></tile>
 <tile id="4"><properties><property name="cost" type="int" value="1"/></properties></tile>
 <tile id="8"><objectgroup><object x="2" y="1" width="12" height="6"><ellipse/></object></objectgroup></tile>
</tileset>
"#;

/// The twin of [`TSX`], as a collection of images.
const TSJ: &str = r#"{ "columns":0, "name":"tiles", "tilecount":5, "tileheight":8, "tiles":[
  { "id":1, "image":"mud.png", "properties":[{ "name":"cost", "type":"int", "value":5 }] },
  { "id":2, "image":"rock.png", "properties":[{ "name":"collides", "type":"bool", "value":true }] },
  { "id":3, "image":"chair.png", "class":"seat", "properties":[
    { "name":"capacity", "type":"int", "value":2 },
    { "name":"collides", "type":"bool", "value":false },
    { "name":"look", "type":"class", "value":{ "worn":true } }] },
  { "id":4, "image":"road.png", "properties":[{ "name":"cost", "type":"int", "value":1 }] },
  { "id":8, "objectgroup":{ "objects":[{ "x":2, "y":1, "width":12, "height":6, "ellipse":true }] } }],
 "tilewidth":16, "type":"tileset"
}
"#;

const TX: &str = r#"<template>
 <tileset firstgid="1" source="tiles.tsx"/>
 <object name="chair" gid="4" width="16" height="8"/>
</template>
"#;

const TJ: &str = r#"{ "object":{ "gid":4, "height":8, "name":"chair", "type":"", "width":16 },
 "tileset":{ "firstgid":1, "source":"tiles.tsj" }, "type":"template" }
"#;

/// The files that the samples name.
pub const NAMED_FILES: [(&str, &str); 5] = [
    ("parts/a.patch", PATCHES),
    ("parts/tiles.tsx", TSX),
    ("parts/tiles.tsj", TSJ),
    ("parts/chair.tx", TX),
    ("parts/chair.tj", TJ),
];
