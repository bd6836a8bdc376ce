//! Tiled maps in XML.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

const INFINITE: &str = r#"<map orientation="orthogonal" infinite="1" tilewidth="8" tileheight="8">
<layer name="collision" offsetx="8"><data>
<chunk x="-2" y="0" width="2" height="1"><tile gid="1"/><tile/></chunk></data></layer>
<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk></data></layer>
<objectgroup><object class="place" width="8" height="6" rotation="9"><ellipse/></object></objectgroup>
</map>"#;

target!(trial::map, [samples::TMX, INFINITE, samples::ISOMETRIC]);
