//! Saving to any `Write` and loading from any `Read`, however they behave.

use std::io::{self, ErrorKind, Read};

use throng::prelude::*;
use throng::{LoadError, SaveError};

use crate::frame::{HEADER, header};
use crate::game::{played, schema};
use crate::support::{check_refused, hash, loaded, saved, small_save};

struct Reader<F>(F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for Reader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0(buffer)
    }
}

#[test]
fn a_reader_may_give_one_byte_at_a_time_and_be_interrupted() {
    let save = small_save();
    let (mut rest, mut is_interrupted) = (&save[..], false);
    let trickle = Reader(|buffer: &mut [u8]| {
        is_interrupted = !is_interrupted;
        if is_interrupted {
            Err(ErrorKind::Interrupted.into())
        } else {
            rest.read(&mut buffer[..1])
        }
    });
    let mut world = World::new();
    world.load(trickle, &schema()).unwrap();
    assert_eq!(hash(&world), hash(&loaded(&save, &schema())));
}

#[test]
fn a_load_reads_no_further_than_the_end_of_its_save() {
    let games = [played(5, 1), played(20, 3)];
    let stream = [saved(&games[0].0), saved(&games[1].0), b"more".to_vec()].concat();
    let (mut rest, mut world) = (&stream[..], World::new());
    for (original, _) in &games {
        world.load(&mut rest, &schema()).unwrap();
        assert_eq!(hash(&world), hash(original));
    }
    assert_eq!(rest, b"more");
}

#[test]
fn a_reader_that_fails_anywhere_gives_its_error() {
    let save = small_save();
    for length in [0, 10, HEADER, 100, save.len() - 1] {
        let failure = Reader(|_: &mut [u8]| Err(io::Error::other("unplugged")));
        let error = check_refused(save[..length].chain(failure), &schema(), "unplugged");
        assert!(matches!(error, LoadError::Io(_)));
    }
}

#[test]
fn an_endless_reader_is_read_no_further_than_the_header_says() {
    for (start, cause, read) in [
        (vec![], "not a Throng save", HEADER as u64),
        (header(1, u64::MAX), "more than the limit", 0),
        (header(1, 5000), "checksum of its contents", 5004),
    ] {
        let mut endless = io::repeat(7).take(u64::MAX);
        check_refused(start.chain(&mut endless), &schema(), cause);
        assert_eq!(u64::MAX - endless.limit(), read);
    }
}

#[test]
fn a_writer_that_runs_out_of_room_gives_its_error_even_behind_a_buffer() {
    let (world, _schedule) = played(10, 2);
    let length = saved(&world).len();
    for room in [0, HEADER, 100, length - 1] {
        let mut disk = vec![0; room];
        for outcome in [world.save(&mut disk[..]), world.save(io::BufWriter::new(&mut disk[..]))] {
            assert!(matches!(outcome, Err(SaveError::Io(it)) if it.kind() == ErrorKind::WriteZero));
        }
    }
}
