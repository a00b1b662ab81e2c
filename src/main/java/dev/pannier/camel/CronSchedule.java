package dev.pannier.camel;

import dev.pannier.rows.ConfigurationException;
import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.CamelContext;
import org.quartz.CronExpression;
import org.quartz.CronScheduleBuilder;
import org.quartz.ScheduleBuilder;

/** A cron schedule in a zone. */
final class CronSchedule implements Schedule {
    private final String text;
    private final ZoneId zone;
    private final CronExpression expression;

    CronSchedule(String text, ZoneId zone) {
        this.text = text;
        this.zone = zone;
        try {
            expression = new CronExpression(UnixCron.toQuartz(text));
        } catch (ParseException e) {
            throw new ConfigurationException("cron=" + text + " is not valid: " + e.getMessage(), e);
        }
        expression.setTimeZone(TimeZone.getTimeZone(zone));
        if (expression.getNextValidTimeAfter(Date.from(Instant.now())) == null) {
            throw new ConfigurationException("cron=" + text + " names no time that is still to come");
        }
    }

    @Override
    public void follow(CamelContext context, String routeId, Runnable fire, CountDownLatch stopping) throws Exception {
        Map<String, Object> trigger = Map.of(
                "cron", expression.getCronExpression(),
                "trigger.timeZone", expression.getTimeZone().getID());
        QuartzTrigger.follow(context, routeId, trigger, fire, stopping);
    }

    @Override
    public ScheduleBuilder<?> times() {
        return CronScheduleBuilder.cronSchedule(expression);
    }

    @Override
    public Instant next(Optional<Instant> lastStart) {
        Date next = expression.getNextValidTimeAfter(Date.from(Instant.now()));
        return next == null ? Instant.MAX : next.toInstant();
    }

    @Override
    public String toString() {
        return "cron " + text + " (" + zone + ")";
    }
}
