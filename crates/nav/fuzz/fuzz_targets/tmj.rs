//! Tiled maps in JSON.
#![no_main]

use throng_nav_fuzz::{samples, target, trial};

const INFINITE: &str = r#"{"orientation":"orthogonal", "infinite":true, "tilewidth":8, "tileheight":8,
"layers":[{"name":"collision", "encoding":"base64", "compression":"zstd", "offsety":8, "chunks":[
{"x":-4, "y":0, "width":4, "height":4, "data":"KLUv/QBYRQAAEAEAAQCTABY="}]}]}"#;

target!(trial::map, [samples::TMJ, INFINITE]);
