package library;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class LoanTest {
    private final Loan loan = new Loan();

    @Test
    public void renewalDoublesTheTerm() {
        loan.renew();
        assertEquals(28, loan.days());
    }

    @Test
    public void lastsTwoWeeks() {
        assertTrue(loan.days() == 14);
    }

    @Test
    public void finesEachLateDay() {
        assertEquals(60, loan.fineCents(17));
    }

    @Test
    public void postcardNamesTheTerm() {
        assertTrue(loan.postcard().contains("14 days"));
    }

    @Test
    public void remindsWhenLate() {
        assertEquals("overdue", loan.reminder(15));
    }

    @Test
    public void givesFinalNotice() {
        assertEquals("final notice", loan.reminder(60));
    }
}
