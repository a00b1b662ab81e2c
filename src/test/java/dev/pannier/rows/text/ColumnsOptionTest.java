package dev.pannier.rows.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.rows.ColumnType;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.rows.Schema;
import dev.pannier.rows.Spelling;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsOptionTest {
    @Test
    void readsNamesTypesPatternsAndZones() {
        Schema schema = ColumnsOption.parse(
                "id LONG,\n unit price decimal(10, 2), \"a \"\"b\"\", c\" string, 金額, at instant 'yyyy-MM-dd''T''HH, mm' zone 'Asia/Seoul',");
        assertThat(schema.names()).containsExactly("id", "unit price", "a \"b\", c", "金額", "at");
        assertThat(schema.column(1).type()).isEqualTo(ColumnType.decimal(10, 2));
        assertThat(schema.column(3).type()).isEqualTo(ColumnType.UNTYPED);
        assertThat(schema.column(4).spelling()).isEqualTo(new Spelling("yyyy-MM-dd'T'HH, mm", ZoneId.of("Asia/Seoul")));
        assertThat(ColumnsOption.parse(ColumnsOption.print(schema))).isEqualTo(schema);
    }

    @Test
    void takesAPastedSpaceForASpace() {
        assertThat(ColumnsOption.parse("id\u00a0long,\u3000金額\u3000date"))
                .isEqualTo(ColumnsOption.parse("id long, 金額 date"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id lng|Did you mean long?
            id long, id string|twice
            id long name string|comma
            id long 'yyyy'|only dates and times
            d date 'YYYY-MM-dd'|write yyyy
            d date 'yyyy-mm-dd'|write MM
            d timestamp 'yyyy-MM-dd hh:mm'|write HH
            d date '%Y-%m-%d'|java.time
            d instant zone 'Asia/Soul'|Asia/Soul
            d date 'yyyy|cannot be read
            """)
    void mistakesAreExplained(String option, String message) {
        assertThatThrownBy(() -> ColumnsOption.parse(option))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }
}
