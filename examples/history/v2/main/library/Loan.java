package library;

public class Loan {
    private int days = 14;

    public int days() {
        return days;
    }

    public void renew(int weeks) {
        days += 7 * weeks;
    }

    public int fineCents(int daysKept) {
        return Math.max(0, daysKept - days) * 25;
    }

    public String reminder(int daysKept) {
        if (daysKept > 3 * days) {
            return "final notice";
        }
        return daysKept > days ? "overdue" : "on time";
    }

    public String email() {
        return "Your book is due in " + days + " days.";
    }
}
