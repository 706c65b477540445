package library;

public class Loan {
    private int days = 14;

    public int days() {
        return days;
    }

    public void renew() {
        days += 14;
    }

    public int fineCents(int daysKept) {
        return (daysKept - days) * 20;
    }

    public String reminder(int daysKept) {
        if (daysKept > 3 * days) {
            return "final notice";
        }
        return daysKept > days ? "overdue" : "on time";
    }

    public String postcard() {
        return "Please return your book within " + days + " days.";
    }
}
