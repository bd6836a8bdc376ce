//! The ways to store the tiles of a layer.

use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::{Compression, read};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::{check_error, check_picture, tmj, tmx};

fn base64(tiles: &[u32], compression: &str) -> String {
    let raw: Vec<u8> = tiles.iter().flat_map(|tile| tile.to_le_bytes()).collect();
    let all = |encoder: &mut dyn Read| {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        packed
    };
    BASE64_STANDARD.encode(match compression {
        "gzip" => all(&mut read::GzEncoder::new(&*raw, Compression::fast())),
        "zlib" => all(&mut read::ZlibEncoder::new(&*raw, Compression::fast())),
        "zstd" => compress_to_vec(&*raw, CompressionLevel::Fastest),
        _ => raw,
    })
}

fn xml_map(data: &str) -> String {
    tmx(&format!("<layer name='ground' width='4' height='3'><data {data}</data></layer>"))
}

fn json_map(data: &str) -> String {
    tmj(&format!("{{'type':'tilelayer', 'name':'ground', 'width':4, 'height':3, {data}}}"))
}

fn packed_maps(tiles: &[u32], compression: &str) -> [String; 2] {
    let text = base64(tiles, compression);
    [
        xml_map(&format!("encoding='base64' compression='{compression}'>\n {text}\n")),
        json_map(&format!("'encoding':'base64', 'compression':'{compression}', 'data':'{text}'")),
    ]
}

/// A map for each format and encoding, with the data on line 2.
fn maps(tiles: &[u32]) -> Vec<String> {
    let csv = tiles.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
    let elements: String = tiles.iter().map(|gid| format!("<tile gid='{gid}'/>\n")).collect();
    let mut maps = vec![
        xml_map(&format!("encoding='csv'>{csv}")),
        xml_map(&format!(">{}", elements.replace(" gid='0'", ""))),
        json_map(&format!("'data':[{csv}]")),
    ];
    maps.extend(["", "gzip", "zlib", "zstd"].into_iter().flat_map(|it| packed_maps(tiles, it)));
    maps
}

#[test]
fn every_encoding_gives_the_same_grid_whatever_the_flag_bits() {
    for flags in [0, 1, 2, 4, 8, 15] {
        let tiles = [3, 0, 1, 2, 0, 3, 0, 0, 2, 1, 0, 3].map(|tile| tile | flags << 28);
        for map in maps(&tiles) {
            check_picture(&map, "#..5 .#.. 5..#");
        }
    }
}

#[test]
fn whole_numbers_may_be_written_as_scripts_write_them() {
    let tileset = r#"{"firstgid":6.0, "tilewidth":32.0, "tileheight":"8"}"#;
    let map = tmj(
        "{'name':'collision', 'width':4.0, 'height':'3', 'data':[6.0,0,0,'1', 0,0,0,0, 0,0,0,0]}",
    );
    check_picture(&map.replace("}],", &format!("}}, {tileset}],")), "##.# .... ....");
}

#[test]
fn short_and_long_data_is_refused_in_every_encoding() {
    for count in [0, 11] {
        let expected =
            format!("a:2: the data holds {count} tiles, but its size of 4 by 3 needs 12");
        maps(&vec![1; count]).iter().for_each(|map| check_error(map, &expected));
    }
    for map in maps(&[1; 13]) {
        check_error(&map, "a:2: the data holds more tiles than its size of 4 by 3 allows");
    }
}

#[test]
fn no_more_is_unpacked_than_the_size_allows() {
    let tiles = vec![0; 1 << 20];
    for compression in ["gzip", "zlib", "zstd"] {
        let [map, _] = packed_maps(&tiles, compression);
        let memory = allocation_counter::measure(|| check_error(&map, "a:2: the data holds more"));
        assert!(memory.bytes_max < 1 << 20, "{compression}: {memory:?}");
    }
}

#[test]
fn damaged_data_is_reported_with_its_line() {
    let check = |data, start| check_error(&xml_map(data), start);
    check("encoding='csv'>\n1,1,\n1,x", "a:4: the tile is `x`, but must be a whole number");
    check("encoding='base64'>%", "a:2: cannot decode the layer data: ");
    check("encoding='base64' compression='gzip'>AAAA", "a:2: cannot decode the layer data: ");
    check("encoding='base64' compression='zstd'>AAAA", "a:2: cannot decode the layer data: ");
    check("encoding='base64' compression='xz'>AAAA", "a:2: the compression is `xz`, but must be");
    check("encoding='hex'>00", "a:2: the encoding is `hex`, but must be `csv` or `base64`");
    check_error(&json_map("\n'data':[1,\n-1]"), "a:4: the tile is `-1`");
}
