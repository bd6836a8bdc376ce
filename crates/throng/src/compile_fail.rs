//! Misuse that the compiler has to refuse.
//!
//! Each case is built twice, and the two programs differ in one line. As the first compiles, the
//! second can only fail because of that line.

macro_rules! cases {
    ($($name:ident: $code:literal, $before:literal, $fine:literal, $refused:literal, $after:literal;)*) => {$(
        #[doc = concat!("```\n", cases!(@program $before, $fine, $after), "```")]
        #[doc = concat!("```compile_fail,", $code, "\n", cases!(@program $before, $refused, $after), "```")]
        struct $name;
    )*};
    (@program $before:literal, $line:literal, $after:literal) => {
        concat!(
            "use throng::prelude::*;\n",
            "#[derive(Component, Debug)] struct A(u8);\n",
            "#[derive(Component)] #[component(enableable, track_removed)] struct B;\n",
            "#[derive(ChunkComponent)] struct C;\n",
            "let mut world = World::new();\n",
            "let entity = world.spawn((A(1), B));\n",
            $before, "\n", $line, "\n", $after, "\n",
        )
    };
}

cases! {
    ReferenceAcrossSpawn: "E0502", "let a = world.get::<A>(entity);",
        "world.len();", "world.spawn(A(2));", "assert!(a.is_some());";
    ItemsAcrossDespawn: "E0502", "let all: Vec<_> = world.query::<&A>().into_iter().collect();",
        "world.contains(entity);", "world.despawn(entity);", "assert_eq!(all.len(), 1);";
    QueryAcrossPlayback: "E0499", "let query = world.query_mut::<&mut A>();",
        "CommandBuffer::new().clear();", "CommandBuffer::new().apply(&mut world);", "query.count();";
    CachedQueryAcrossInsert: "E0502", "let mut state = QueryState::<&A>::new(); let query = state.query(&world);",
        "world.has::<A>(entity);", "world.insert(entity, A(2));", "query.count();";
    WritingThroughSharedWorld: "E0277", "",
        "world.query::<Option<&A>>();", "world.query::<Option<&mut A>>();", "";
    TwoQueriesThatWrite: "E0499", "let first = world.query_mut::<&mut A>();",
        "World::new().query_mut::<&mut A>();", "world.query_mut::<&mut A>();", "first.count();";
    TwoMutableGets: "E0499", "let mut query = world.query_mut::<&mut A>(); let first = query.get_mut(entity);",
        "", "query.get_mut(entity);", "first.unwrap().0 = 2;";
    ReadingDuringAPassThatWrites: "E0502", "let mut query = world.query_mut::<&mut A>();",
        "query.par_for_each(|a| a.0 = 1);", "query.par_for_each(|a| a.0 = query.count() as u8);", "";
    ChunkValueKeptFromRunToRun: "E0521", "let mut kept = Vec::new(); let mut query = world.query_mut::<&mut PerChunk<C>>();",
        "query.for_each_chunk(|value| kept.push(value.take()));", "query.for_each_chunk(|value| kept.push(value));", "";
    ItemKeptFromEventToEvent: "E0521",
        "#[derive(Event)] struct E; let mut cursor = world.event_cursor::<E>(); let kept = std::sync::Mutex::new(Vec::new());",
        "cursor.reader(&world).par_deliver(&mut world.query::<&A>(), |a, _| kept.lock().unwrap().push(a.0));",
        "cursor.reader(&world).par_deliver(&mut world.query::<&A>(), |a, _| kept.lock().unwrap().push(a));", "";
    ToggleOnAnotherThread: "E0277", "fn send(_: impl Send) {}",
        "world.query_mut::<Mut<B>>().for_each(send);", "world.query_mut::<Toggle<B>>().for_each(send);", "";
    TogglingWithoutOptingIn: "E0277", "",
        "world.set_enabled::<B>(entity, false);", "world.set_enabled::<A>(entity, false);", "";
    ComponentThatIsNotSend: "E0277", "",
        "#[derive(Component)] struct D(std::sync::Arc<u8>);", "#[derive(Component)] struct D(std::rc::Rc<u8>);", "";
    SystemThatIsNotSend: "E0277", "let shared = std::rc::Rc::new(1); let system = move || assert_eq!(*shared, 1);",
        "let _ = Schedule::new().add(non_send(system));", "let _ = Schedule::new().add(system);", "";
    PendingAsEntity: "E0308", "let pending = CommandBuffer::new().spawn(());",
        "world.contains(entity);", "world.contains(pending);", "";
    ChildOfAPendingEntity: "E0277", "let mut commands = CommandBuffer::new(); let parent = commands.spawn(());",
        "commands.spawn_with(move |ids| ChildOf(ids.get(parent)));", "let _ = ChildOf(parent);", "";
    CommandThatBorrows: "E0597", "let mut commands = CommandBuffer::new(); let name = String::new(); let borrowed = &name;",
        "commands.queue(move |_| drop(name));", "commands.queue(move |_| assert!(borrowed.is_empty()));", "";
    ParentChangedBehindTheEnginesBack: "E0080", "",
        "world.query_mut::<&ChildOf>().for_each(drop);", "world.query_mut::<&mut ChildOf>().for_each(drop);", "";
    TakingWhatBelongsToARemovalEvent: "E0080", "",
        "world.take::<A>(entity);", "world.take::<B>(entity);", "";
    ImplementingASealedTrait: "E0046", "struct D;",
        "impl Default for D { fn default() -> D { D } }", "impl throng::Sink for D { type Lanes = (); fn open(self, _: usize) {} }", "";
    SwappingOutTheRecorder: "E0277", "let mut commands = CommandBuffer::new();",
        "std::mem::take(&mut commands);", "std::mem::take(&mut *commands);", "";
    SystemThatReadsWhatIsNotTracked: "E0080", "",
        "Schedule::new().add(|_: EventReader<Removed<B>>| {}).tick(&mut world);",
        "Schedule::new().add(|_: EventReader<Removed<A>>| {}).tick(&mut world);", "";
    AddedAsAFilter: "E0277", "",
        "world.query_filtered::<&A, Changed<A>>();", "world.query_filtered::<&A, Added<A>>();", "";
    ReadingWhatIsNotTracked: "E0080", "",
        "world.event_cursor::<Removed<B>>();", "world.event_cursor::<Added<B>>();", "";
}
