package dev.pannier.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.rows.BytesVector;
import dev.pannier.rows.ColumnType;
import dev.pannier.rows.Spelling;
import dev.pannier.rows.Vector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeGuesserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1;-2;0;;9223372036854775807|long
            3;3.6|decimal(18,1)
            3;3.6;007|string
            12345678901234567890|string
            +8190|string
            0.00000007;12345678901234567890.12345678|decimal(38,8)
            1,234.50;12|decimal(18,2)
            1,234|string
            192.168.100.200|string
            12E3|string
            1.5e-200;2|double
            true;FALSE|boolean
            NO;YES|string
            2024-03-01;2024/3/2|date
            2024-03-01;2024-03-01 09:15:00|timestamp
            2024-03-01T09:15:00Z|instant
            2024-03-01T09:15:00Z;2024-03-01 09:15:00|string
            2024-02-30|string
            03/04/2024|string
            13/04/2024;04/13/2024|string
            09:15:00|time
            2:30|string
            ;|string
            """)
    void theTypeHoldsEveryValue(String values, String type) {
        TypeGuesser all = new TypeGuesser(Spelling.USUAL);
        for (String value : values.split(";", -1)) {
            BytesVector text = new BytesVector(ColumnType.UNTYPED, 1, 0);
            text.addString(value);
            TypeGuesser one = new TypeGuesser(Spelling.USUAL);
            one.add(text);
            all.merge(one);
        }
        assertThat(all.type()).hasToString(type);
        Vector parsed = Vector.of(all.type(), 1);
        for (String value : values.split(";", -1)) {
            ValueParser.of(all.type(), Spelling.USUAL).parse(value.getBytes(UTF_8), 0, value.length(), parsed);
        }
    }
}
