use expect_test::expect;

use super::kit::{check, class, tests};
use crate::{Edit, TestClass};

fn share(class: TestClass, names: &str, length: usize) -> [Edit; 1] {
    [Edit::ShareSetUp { tests: tests(class, names), length }]
}

#[test]
fn what_every_test_begins_with_becomes_the_fixture() {
    let source = r#"
        import org.junit.jupiter.api.Test;

        class OvenTest {
            @Test
            void heats() {
                // Only this one is about heat.
                var oven = new Oven();
                int[] steps = {1, 2};
                oven.heat(steps); // fiercely

                assertTrue(oven.isHot(steps));
            }

            @Test
            void cools() {
                var stove = new Oven();
                int[] steps = {1, 2};
                stove.heat(steps);

                assertFalse(stove.isCold());
            }
        }"#;
    check(
        &share(class(source), "heats cools", 3),
        expect![[r#"
        import org.junit.jupiter.api.BeforeEach;
        import org.junit.jupiter.api.Test;

        class OvenTest {
            private Oven oven;
            private int[] steps;

            @BeforeEach
            void setUp() {
                oven = new Oven();
                steps = new int[] {1, 2};
                oven.heat(steps); // fiercely
            }

            @Test
            void heats() {
                // Only this one is about heat.

                assertTrue(oven.isHot(steps));
            }

            @Test
            void cools() {
                assertFalse(oven.isCold());
            }
        }
    "#]],
    );
}

#[test]
fn a_fixture_that_is_there_is_extended_and_a_taken_name_gives_way() {
    let source = r#"
        import org.junit.Before;
        import org.junit.Test;

        public class OvenTest {
            private Oven oven;

            @Before
            public void open() {
                oven = new Oven();
            }

            @Test
            public void a() throws IOException {
                Tray oven = this.oven.tray();
                oven.grease();
                assertTrue(oven.isGreasy());
            }

            @Test
            public void b() throws Exception {
                Tray oven = this.oven.tray();
                oven.grease();
                assertFalse(oven.isDry());
            }
        }"#;
    check(
        &share(class(source), "a b", 2),
        expect![[r#"
        import org.junit.Before;
        import org.junit.Test;

        public class OvenTest {
            private Oven oven;
            private Tray sharedOven;

            @Before
            public void open() throws IOException {
                oven = new Oven();
                sharedOven = this.oven.tray();
                sharedOven.grease();
            }

            @Test
            public void a() throws IOException {
                assertTrue(sharedOven.isGreasy());
            }

            @Test
            public void b() throws Exception {
                assertFalse(sharedOven.isDry());
            }
        }
    "#]],
    );
}

#[test]
fn junit_3_overrides_set_up() {
    let source = r#"
        public class OvenTest extends TestCase {
            private static final int HOT = 200;

            public void testA() { Oven o = new Oven(); o.heat(HOT); assertTrue(o.isHot()); }

            public void testB() { Oven o = new Oven(); o.heat(HOT); assertFalse(o.isCold()); }
        }"#;
    check(
        &share(class(source), "testA testB", 2),
        expect![[r#"
        public class OvenTest extends TestCase {
            private static final int HOT = 200;

            private Oven o;

            @Override
            protected void setUp() throws Exception {
                super.setUp();
                o = new Oven(); o.heat(HOT);
            }

            public void testA() { assertTrue(o.isHot()); }

            public void testB() { assertFalse(o.isCold()); }
        }
    "#]],
    );
}

#[test]
fn testng_counts_the_public_methods_of_a_test_class() {
    let source = r#"
        import org.testng.annotations.Test;

        @Test
        public class OvenTest {
            public void a() {
                Oven.light();
                Oven.heat();
                assertTrue(Oven.isHot());
            }

            public void b() {
                Oven.light();
                Oven.heat();
                assertFalse(Oven.isCold());
            }
        }"#;
    check(
        &share(class(source), "a b", 2),
        expect![[r#"
        import org.testng.annotations.BeforeMethod;
        import org.testng.annotations.Test;

        @Test
        public class OvenTest {
            @BeforeMethod
            public void setUp() {
                Oven.light();
                Oven.heat();
            }

            public void a() {
                assertTrue(Oven.isHot());
            }

            public void b() {
                assertFalse(Oven.isCold());
            }
        }
    "#]],
    );
    let with_another = source.replace("public void b", "public void c() {} public void b");
    check(
        &share(class(&with_another), "a b", 2),
        expect![[r#"
        import org.testng.annotations.Test;

        @Test
        public class OvenTest {
            private void prepareOven() {
                Oven.light();
                Oven.heat();
            }

            public void a() {
                prepareOven();
                assertTrue(Oven.isHot());
            }

            public void c() {} public void b() {
                prepareOven();
                assertFalse(Oven.isCold());
            }
        }
    "#]],
    );
}

#[test]
fn a_helper_returns_the_one_local_and_is_named_for_it_and_for_its_tests() {
    let source = r#"
        import org.junit.Test;

        public class CartTest {
            @Test
            public void fullRefundIsPaid() {
                // given
                final Cart cart = new Cart();
                cart.add(3);
                final Receipt receipt = cart.pay();
                assertEquals(3, receipt.refund());
            }

            @Test
            public void takesNoFeeForAFullRefund() {
                // given
                final Cart cart = new Cart();
                cart.add(3);
                final Receipt paid = cart.pay();
                assertEquals(0, paid.fee());
            }

            @Ignore @Test
            public void other() {}
        }"#;
    check(
        &share(class(source), "fullRefundIsPaid takesNoFeeForAFullRefund", 3),
        expect![[r#"
            import org.junit.Test;

            public class CartTest {
                private Receipt createReceiptForFullRefund() {
                    // given
                    final Cart cart = new Cart();
                    cart.add(3);
                    return cart.pay();
                }

                @Test
                public void fullRefundIsPaid() {
                    final Receipt receipt = createReceiptForFullRefund();
                    assertEquals(3, receipt.refund());
                }

                @Test
                public void takesNoFeeForAFullRefund() {
                    final Receipt paid = createReceiptForFullRefund();
                    assertEquals(0, paid.fee());
                }

                @Ignore @Test
                public void other() {}
            }
        "#]],
    );
}

#[test]
fn a_class_with_heirs_gets_a_helper_whose_several_locals_are_fields() {
    let source = r#"
        import org.junit.Test;

        public class CartTest {
            @Test
            public void a() {
                Cart cart = new Cart();
                Till till = new Till(cart);
                till.open();
                assertTrue(till.has(cart));
            }

            @Test
            public void b() {
                Cart cart = new Cart();
                Till till = new Till(cart);
                till.open();
                assertTrue(till.isOpen());
            }
        }"#;
    check(
        &share(TestClass { stands_alone: false, ..class(source) }, "a b", 3),
        expect![[r#"
        import org.junit.Test;

        public class CartTest {
            private Cart cart;
            private Till till;

            private void prepareTill() {
                cart = new Cart();
                till = new Till(cart);
                till.open();
            }

            @Test
            public void a() {
                prepareTill();
                assertTrue(till.has(cart));
            }

            @Test
            public void b() {
                prepareTill();
                assertTrue(till.isOpen());
            }
        }
    "#]],
    );
}

#[test]
fn nothing_moves_past_an_early_return_and_no_type_is_guessed() {
    let source = r#"
        class CartTest {
            @Test void a() { open(); if (closed) return; add(); check(1); }
            @Test void b() { open(); if (closed) return; add(); check(2); }
            @Test void c() { var cart = make(); cart.add(); check(cart, 1); }
            @Test void d() { var cart = make(); cart.add(); check(cart, 2); }
        }"#;
    check(
        &[share(class(source), "a b", 3), share(class(source), "c d", 2)].concat(),
        expect![[r#"
        left: fewer than two of the shared statements can leave the tests
        left: the local `cart` is declared in a way that cannot become a field or a result
    "#]],
    );
}
