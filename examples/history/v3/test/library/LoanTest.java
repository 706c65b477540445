package library;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class LoanTest {
    private final Loan loan = new Loan();

    @Test
    public void renewalDoublesTheTerm() {
        loan.renew(3);
        assertEquals(42, loan.days());
    }

    @Test
    public void lastsThreeWeeks() {
        assertEquals(21, loan.days());
    }

    @Test
    public void earlyReturnCostsNothing() {
        assertEquals(0, loan.fineCents(10));
    }

    @Test
    public void emailSaysWhenItIsDue() {
        assertTrue(loan.email().startsWith("Your book is due"));
    }

    @Test
    public void remindsWhenLate() {
        assertEquals("overdue", loan.reminder(22));
    }

    @Test
    public void staysQuietOnTheLastDay() {
        assertEquals("on time", loan.reminder(21));
    }
}
