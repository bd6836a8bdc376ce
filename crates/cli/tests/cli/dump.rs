//! `throng run --dump`.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{Folder, YARD};

const HEADER: &str = "tick,agent,x,y,action,kind,target\n";

#[test]
fn the_dump_holds_every_agent_after_every_tick() {
    let folder = Folder::new()
        .with("pair.map", "height 2\nwidth 2\nmap\n@@\n..\n")
        .with("out.csv", "an older and longer dump\n".repeat(100));
    folder.stdout("run wander --agents 2 --ticks 22 --warmup 5 --map pair.map --dump out.csv");

    let dump = folder.read("out.csv");
    let starts = dump.lines().skip(1).take(2).map(|row| row.split(',').nth(2).unwrap());
    let starts: Vec<u32> = starts.map(|x| x.parse().unwrap()).collect();
    let mut expected = String::from(HEADER);
    for tick in 1..=22 {
        // Each agent shuttles between the two cells, and is not drawn idle between two walks.
        let action = if tick == 1 { "idle" } else { "walk" };
        for (agent, start) in starts.iter().enumerate() {
            expected +=
                &format!("{tick},{agent},{},1,{action},walker,\n", (start + (tick - 1) / 10) % 2);
        }
    }
    assert_eq!(dump, expected);
}

#[test]
fn an_agent_in_a_one_cell_region_idles() {
    let folder = Folder::new().with("cell.map", "height 1\nwidth 2\nmap\n@.\n");
    folder.stdout("run wander --agents 1 --ticks 2 --map cell.map --dump out.csv");
    assert_eq!(
        folder.read("out.csv"),
        format!("{HEADER}1,0,1,0,idle,walker,\n2,0,1,0,idle,walker,\n")
    );
}

#[test]
fn the_dump_gives_each_agents_kind_and_its_seat_or_partner() {
    let folder = Folder::new();
    folder.stdout("run school --agents 30 --ticks 1500 --threads 1 --dump out.csv");
    let dump = folder.read("out.csv");
    let fields = |row| <[&str; 7]>::try_from(Vec::from_iter(str::split(row, ','))).unwrap();
    let rows: Vec<_> = dump.lines().skip(1).map(fields).collect();
    let kinds: BTreeSet<_> = rows.iter().map(|row| row[5]).collect();
    assert_eq!(kinds, ["janitor", "student", "teacher"].into());

    let (mut seats, mut talks) = (BTreeMap::new(), 0);
    for tick in rows.chunks(30) {
        for &[_, agent, x, y, action, _, target] in tick {
            if action == "sit" {
                assert_eq!(*seats.entry(target).or_insert((x, y)), (x, y), "seat {target} moved");
            } else if action == "talk" {
                let [.., its_action, _, its_target] = tick[target.parse::<usize>().unwrap()];
                assert!(its_action != "talk" || its_target == agent);
                talks += 1;
            }
        }
    }
    assert!(seats.len() > 20 && talks > 0, "{} seats and {talks} talks", seats.len());
}

#[test]
fn a_dump_that_cannot_be_opened_is_an_error() {
    let folder = Folder::new();
    folder.check_refused("run wander --dump .", 1, ".: cannot write the dump");
    folder.check_refused("run wander --dump absent/out.csv", 1, "out.csv: cannot write the dump");
}

#[test]
#[cfg(target_os = "linux")]
fn a_dump_to_a_full_disk_is_an_error() {
    Folder::new().check_refused(
        "run wander --ticks 0 --dump /dev/full",
        1,
        "cannot write the dump",
    );
}

#[test]
fn the_dump_never_overwrites_the_map() {
    let folder = Folder::new();
    std::fs::hard_link(folder.path("yard.map"), folder.path("link.csv")).unwrap();
    for dump in ["yard.map", "./yard.map", "link.csv"] {
        let arguments = format!("run wander --map yard.map --dump {dump}");
        folder.check_refused(&arguments, 1, "would overwrite the map");
        assert_eq!(folder.read("yard.map"), YARD);
    }
}

#[test]
fn a_refused_run_leaves_an_earlier_dump_alone() {
    let folder = Folder::new().with("out.csv", "earlier");
    folder.check_refused("run wander --map absent.map --dump out.csv", 1, "absent.map");
    assert_eq!(folder.read("out.csv"), "earlier");
}
