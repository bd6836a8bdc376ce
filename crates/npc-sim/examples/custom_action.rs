//! A game's own action, written outside the crate: a smith forges at an anvil.
//!
//! A fire drill interrupts the work. The request resumes with the blows that were left.

use npc_sim::htn::Primitive;
use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use serde::{Deserialize, Serialize};

struct Smithy;

impl Game for Smithy {
    const NAME: &'static str = "smithy";
    /// How many blows the smith strikes in a tick.
    type Facts = u32;
    type Globals = ();
    type Records = ();
    type Argument = ();
    type Event = News;
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
enum News {
    Began { blows_left: u32 },
    LaidDownHammer,
    Finished,
}

const SMITH: AgentKind = AgentKind::custom(0);
const ANVIL: SiteKind = SiteKind::custom(0);
const HAMMERING: Animation = Animation::custom(0);

/// The payload. It is part of the state, so it is hashed, rolled back and saved.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct Forge {
    blows_left: u32,
}

impl Action<Smithy> for Forge {
    const NAME: &'static str = "forge";
    const SLOTS: Slots = Slots::HANDS;

    fn start(&mut self, _: &Situation<Smithy>, _: &u32, effects: &mut Effects<Smithy>) -> Progress {
        effects.animate(HAMMERING);
        effects.emit(News::Began { blows_left: self.blows_left });
        Progress::Running
    }

    fn tick(&mut self, _: &Situation<Smithy>, blows: &u32, _: &mut Effects<Smithy>) -> Progress {
        self.blows_left = self.blows_left.saturating_sub(*blows);
        if self.blows_left == 0 { Progress::Succeeded } else { Progress::Running }
    }

    fn stop(&mut self, status: Status, effects: &mut Effects<Smithy>) {
        let is_done = status == Status::Ended(Outcome::Succeeded);
        effects.emit(if is_done { News::Finished } else { News::LaidDownHammer });
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let idle = Domain::<Smithy>::builder().primitive(Primitive::new("wait", Operator::wait()));
    let rules = Rules::new()
        .kind(SMITH, "smith", idle.build("wait")?)
        .animation(HAMMERING, "hammering")
        .action::<Forge>();
    let mut smithy = Simulation::new(rules, Grid::from_fn(8, 8, |_| true)?, Settings::default())?;
    let anvil = smithy.add_site(Site::new(ANVIL, Cell::new(3, 3)))?;
    let smith = Uuid::from_u128(1);
    smithy.create(AgentSpec::new(smith, SMITH).at(Cell::new(0, 0)).facts(2))?;

    // The library claims the anvil and walks the smith there before the action starts.
    smithy.order(smith, Request::new(Forge { blows_left: 100 }).claiming(anvil))?;
    while smithy.agent(smith)?.animation != HAMMERING {
        smithy.tick();
    }
    for _ in 0..20 {
        smithy.tick();
    }
    smithy.order(smith, Request::go_to(Cell::new(7, 7)).running().priority(Priority::EMERGENCY))?;
    smithy.tick();
    println!("{}\n", smithy.explain(smith)?);
    while smithy.intents(smith)?.count() > 0 {
        smithy.tick();
    }

    let mut story = Vec::new();
    for event in smithy.drain_events() {
        if let EventKind::Game(news) = event.kind {
            println!("tick {}: {news:?}", event.tick);
            story.push(news);
        }
    }
    let began = |blows_left| News::Began { blows_left };
    assert_eq!(story, [began(100), News::LaidDownHammer, began(60), News::Finished]);
    assert_eq!(smithy.claims_on(anvil)?, 0);
    Ok(())
}

#[test]
fn an_interrupted_smith_goes_on_with_the_blows_that_were_left() {
    main().unwrap();
}
