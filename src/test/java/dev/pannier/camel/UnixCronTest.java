package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnixCronTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */5 * * * *     | 0 */5 * * * ?
            30 2 1 * *      | 0 30 2 1 * ?
            0 9 * * 1-5     | 0 0 9 ? * MON,TUE,WED,THU,FRI
            0 9 * * 0       | 0 0 9 ? * SUN
            0 9 * * 5-7     | 0 0 9 ? * SUN,FRI,SAT
            0 9 * * sat,sun | 0 0 9 ? * SUN,SAT
            0 9 * * */2     | 0 0 9 ? * SUN,TUE,THU,SAT
            @daily          | 0 0 0 * * ?
            0 30 2 * * ?    | 0 30 2 * * ?
            """)
    void meansTheSameToQuartz(String unix, String quartz) {
        assertThat(UnixCron.toQuartz(unix)).isEqualTo(quartz);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 1 * 1  | both days of the month and days of the week
            0 9 * * 8  | 8 is not a day of the week
            61 * * * * | is not valid
            0 0 30 2 * | no time that is still to come
            """)
    void refusesWhatItCannotKeep(String cron, String message) {
        assertThatThrownBy(() -> Schedule.cron(cron, ZoneOffset.UTC)).hasMessageContaining(message);
    }
}
