// The examples in docs/npc-sim.md begin with this: two guests who stand in the corner of a room.
{
    struct Inn;

    impl Game for Inn {
        const NAME: &'static str = "inn";
        type Facts = ();
        type Globals = ();
        type Records = ();
        type Argument = ();
        type Event = ();
    }

    let stand = Domain::<Inn>::builder().primitive(htn::Primitive::new("stand", Operator::wait()));
    let rules = Rules::new().kind(AgentKind::custom(0), "guest", stand.build("stand")?);
    let mut inn = Simulation::new(rules, nav::Grid::from_fn(8, 8, |_| true)?, Settings::default())?;
    let [ada, bo] = [1, 2].map(Uuid::from_u128);
    inn.create_all([ada, bo].map(|id| AgentSpec::new(id, AgentKind::custom(0)).at(Cell::new(0, 0))))?;
    (inn, ada, bo)
}
