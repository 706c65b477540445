//! Static fields and initialisers.

use expect_test::expect;
use suitescope_specimens::java;

use super::kit::{Case, check};

#[test]
fn code_that_fills_a_lazy_field_selects_its_readers() {
    let old = java(
        r#"
        class A { static String cache;
        static String get() { if (cache == null) cache = load(); return cache; }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache;
        static String get() { if (cache == null) cache = load(); return cache; }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#get A#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn so_does_code_that_fills_a_static_map() {
    let old = java(
        r#"
        class A { static java.util.Map<String, String> cache;
        static String get(String key) { return cache.computeIfAbsent(key, it -> load()); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static java.util.Map<String, String> cache;
        static String get(String key) { return cache.computeIfAbsent(key, it -> load()); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#get A#lambda$get$0 A#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn or_an_override_of_what_the_filling_calls() {
    let old = java(
        r#"
        class A { static String cache;
        static String get(A maker) { if (cache == null) cache = maker.load(); return cache; }
        String load() { return ""; } }
        class B extends A { String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache;
        static String get(A maker) { if (cache == null) cache = maker.load(); return cache; }
        String load() { return ""; } }
        class B extends A { String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#get B#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran B#load(), which changed
        ATest#b: it read A#cache, filled by work that ran B#load(), which changed"#]],
    );
}

#[test]
fn or_a_field_of_a_singleton() {
    let old = java(
        r#"
        class A { static A cache; String value;
        static A instance() { return cache; }
        String get() { if (value == null) value = load(); return value; }
        static String use() { return instance().get(); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static A cache; String value;
        static A instance() { return cache; }
        String get() { if (value == null) value = load(); return value; }
        static String use() { return instance().get(); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#use A#instance A#get A#load; ATest#b: A#use A#instance A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn or_a_value_that_is_handed_to_a_setter() {
    let old = java(
        r#"
        class A { static String cache;
        static void set(String value) { cache = value; }
        static void fill() { set(load()); }
        static String get() { return cache; }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache;
        static void set(String value) { cache = value; }
        static void fill() { set(load()); }
        static String get() { return cache; }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#fill A#set A#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn or_one_that_waited_in_an_instance_field() {
    let old = java(
        r#"
        class A { static String cache; String name;
        void name() { name = load(); }
        void publish() { cache = name.trim(); }
        static String get() { return cache; }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache; String name;
        void name() { name = load(); }
        void publish() { cache = name.trim(); }
        static String get() { return cache; }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#name A#load A#publish; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn or_the_pick_of_an_object_whose_part_is_stored() {
    let old = java(
        r#"
        class A { static String cache; String name;
        String name() { return name; }
        static void publish(A named) { cache = named.name(); }
        static void fill(java.util.Map<String, A> all) { publish(all.get(load())); }
        static String get() { return cache; }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache; String name;
        String name() { return name; }
        static void publish(A named) { cache = named.name(); }
        static void fill(java.util.Map<String, A> all) { publish(all.get(load())); }
        static String get() { return cache; }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#fill A#load A#publish A#name; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn code_that_only_shares_a_caller_with_the_filling_selects_no_reader() {
    let old = java(
        r#"
        class A { static char[] spare; char[] buffer = spare;
        void parse() { load(); close(); }
        void close() { spare = buffer; }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static char[] spare; char[] buffer = spare;
        void parse() { load(); close(); }
        void close() { spare = buffer; }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#<init> A#parse A#load A#close; ATest#b: A#<init>",
        expect!["ATest#a: it ran A#load(), which changed"],
    );
}

#[test]
fn nor_does_a_namesake_of_a_librarys_method() {
    let old = java(
        r#"
        class A { static int cache;
        static void fill() { cache = new StringBuilder().length(); }
        static int get() { return cache; }
        int length() { return ("x").length(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static int cache;
        static void fill() { cache = new StringBuilder().length(); }
        static int get() { return cache; }
        int length() { return ("y").length(); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#fill A#length; ATest#b: A#get", expect!["ATest#a: it ran A#length(), which changed"]);
}

#[test]
fn or_a_librarys_memoizing_supplier() {
    let old = java(
        r#"
        class A { static final ThreadLocal<String> cache = ThreadLocal.withInitial(A::load);
        static String get() { return cache.get(); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static final ThreadLocal<String> cache = ThreadLocal.withInitial(A::load);
        static String get() { return cache.get(); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "initialiser A: A#<clinit>; ATest#a: A#get A#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn code_beside_the_filling_selects_no_reader() {
    let old = java(
        r#"
        class A { static String cache;
        static String get() { if (cache == null) cache = "x"; return cache; }
        static int load() { return 1; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache;
        static String get() { if (cache == null) cache = "x"; return cache; }
        static int load() { return 2; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#get A#load; ATest#b: A#get", expect!["ATest#a: it ran A#load(), which changed"]);
}

#[test]
fn looking_something_up_fills_nothing() {
    let old = java(
        r#"
        class A { static java.util.Map<String, String> cache;
        static String get() { return cache.get(load()); }
        static int size() { return cache.size(); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static java.util.Map<String, String> cache;
        static String get() { return cache.get(load()); }
        static int size() { return cache.size(); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(old, new, "ATest#a: A#get A#load; ATest#b: A#size", expect!["ATest#a: it ran A#load(), which changed"]);
}

#[test]
fn what_a_pooled_object_held_selects_no_later_user() {
    let old = java(
        r#"
        class A { static java.util.ArrayDeque<char[]> pool; char[] buffer = pool.pop();
        void read() { buffer[0] = load().charAt(0); }
        void close() { pool.push(buffer); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static java.util.ArrayDeque<char[]> pool; char[] buffer = pool.pop();
        void read() { buffer[0] = load().charAt(0); }
        void close() { pool.push(buffer); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#<init> A#read A#load A#close; ATest#b: A#<init>",
        expect!["ATest#a: it ran A#load(), which changed"],
    );
}

#[test]
fn nothing_fills_an_empty_constant() {
    let old = java(
        r#"
        class A { static final java.util.List<String> NONE = java.util.Collections.emptyList(); java.util.List<String> own;
        java.util.List<String> names() { return own == null ? NONE : own; }
        void fill() { names().add(load()); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static final java.util.List<String> NONE = java.util.Collections.emptyList(); java.util.List<String> own;
        java.util.List<String> names() { return own == null ? NONE : own; }
        void fill() { names().add(load()); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#fill A#names A#load; ATest#b: A#names",
        expect!["ATest#a: it ran A#load(), which changed"],
    );
}

#[test]
fn a_value_that_was_offered_but_not_stored_selects_no_reader() {
    let old = java(
        r#"
        class A { static String cache;
        static void offer(String value) { if (cache == null) cache = value; }
        static void fill() { offer(load()); }
        static String load() { return "x"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static String cache;
        static void offer(String value) { if (cache == null) cache = value; }
        static void fill() { offer(load()); }
        static String load() { return "y"; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let mut case = Case::new(&old, &new, "ATest#a: A#fill A#offer A#load; ATest#b: A#offer");
    // The test of the field, and the return.
    case.profile.traces[0].instructions = vec![0..2, 4..5];
    case.check(expect!["ATest#a: it ran A#load(), which changed"]);
}

#[test]
fn a_new_store_selects_the_fields_readers() {
    let old = java(
        r#"
        class A { static int cache; static void load() {} static int get() { return cache; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static int cache; static void load() { cache = 1; } static int get() { return cache; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: A#load; ATest#b: A#get",
        expect![[r#"
        ATest#a: it ran A#load(), which changed
        ATest#b: it read A#cache, filled by work that ran A#load(), which changed"#]],
    );
}

#[test]
fn an_initialiser_selects_the_users_of_its_class() {
    let old = java(
        r#"
        class A { static int limit = B.one(); }
        class B { static int one() { return 1; } static int limit() { return A.limit; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static int limit = B.one(); }
        class B { static int one() { return 2; } static int limit() { return A.limit; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "initialiser A: A#<clinit> B#one; ATest#a: B#limit; ATest#b",
        expect!["ATest#a: it read A#limit, filled by work that ran B#one(), which changed"],
    );
}

#[test]
fn a_first_initialiser_does_too() {
    let old = java(
        r#"
        class A { static int limit; }
        class B { static int limit() { return A.limit; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static int limit = 5; }
        class B { static int limit() { return A.limit; } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "ATest#a: B#limit; ATest#b",
        expect!["ATest#a: it used A, whose set-up ran A#<clinit>(), which was added"],
    );
}

#[test]
fn one_that_sets_a_system_property_selects_all() {
    let old = java(
        r#"
        class A { static { System.setProperty("a", "1"); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        class A { static { System.setProperty("a", "2"); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "initialiser A: A#<clinit>; ATest#a; ATest#b",
        expect![[r#"
        ATest#a: the static initialiser of A ran A#<clinit>(), which changed
        ATest#b: the static initialiser of A ran A#<clinit>(), which changed"#]],
    );
}

#[test]
fn a_new_enum_constant_selects_the_tests_that_name_the_enum() {
    let old = java(
        r#"
        enum A { X }
        class B { static Object all() { return java.util.EnumSet.allOf(A.class); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    let new = java(
        r#"
        enum A { X, Y }
        class B { static Object all() { return java.util.EnumSet.allOf(A.class); } }
        class ATest { @org.junit.Test public void a() {} @org.junit.Test public void b() {} }
    "#,
    );
    check(
        old,
        new,
        "initialiser A: A#<clinit> A#<init>; ATest#a: B#all; ATest#b",
        expect!["ATest#a: it may reflect on A, whose members changed"],
    );
}

#[test]
fn a_changed_file_reaches_the_readers_of_what_its_reader_stored() {
    let case = Case::unedited("ATest#a: A#keep opens:rates.csv; ATest#b: A#get; BTest#c");
    case.file("main/rates.csv", "1", "2").check(expect![[r#"
        ATest#a: it read rates.csv, which changed
        ATest#b: it read A#kept, filled by work that read rates.csv, which changed"#]]);
}
