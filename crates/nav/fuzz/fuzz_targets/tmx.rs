//! Tiled maps in XML.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

const INFINITE: &str = r#"<map orientation="orthogonal" infinite="1" tilewidth="8" tileheight="8">
<layer name="collision" offsetx="8"><data>
<chunk x="-2" y="0" width="2" height="1"><tile gid="1"/><tile/></chunk></data></layer>
<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk></data></layer>
<objectgroup><object class="place" width="8" height="6" rotation="9"><ellipse/></object></objectgroup>
</map>"#;

const ISOMETRIC: &str = r#"<map orientation="isometric" width="2" height="1" tilewidth="16" tileheight="8">
<tileset firstgid="1" tilewidth="16" tileheight="24" objectalignment="center"><tileoffset x="1" y="2"/>
<grid orientation="isometric" width="16" height="8"/>
<tile id="0"><objectgroup><object width="8" height="4"><capsule/></object></objectgroup></tile></tileset>
<layer name="walls" width="2" height="1"><data encoding="csv">2684354561,0</data></layer>
<objectgroup name="collision"><object gid="1" x="8" width="4" height="9" rotation="30"/>
<object><polyline points="0,0 8,0 3,7"/></object></objectgroup></map>"#;

target!(trial::map, [samples::TMX, INFINITE, ISOMETRIC]);
