package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShippingTest {
    @ParameterizedTest
    @CsvSource({"NL, 400", "DE, 700", "JP, 1500"})
    void dependsOnTheCountry(String country, int cents) {
        assertEquals(cents, Shipping.cost(country, 1000));
    }
}
