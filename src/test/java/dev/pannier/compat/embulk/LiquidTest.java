package dev.pannier.compat.embulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.compat.Migration;
import dev.pannier.rows.ConfigurationException;
import dev.pannier.testing.Cli;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiquidTest {
    @TempDir
    Path folder;

    private String render(String template) {
        new Cli(folder)
                .file("config.yml.liquid", template)
                .file("_plain.yml.liquid", "<{{ x }}>")
                .file("db/_broken.yml.liquid", "\n{{ 1 | nope }}")
                .file("_loop.yml.liquid", "{% include loop %}");
        return new Liquid(folder.resolve("config.yml.liquid"), Migration.NOW, Map.of("STAGE", "prod"), Optional.empty())
                .render();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {% assign x = "tomato" -%}  {{ x | upcase }}                            ; TOMATO
            {% if env.STAGE == 'prod' and env.STAGE.size > 3 %}a{% else %}b{% endif %} ; a
            [{{ env.MISSING }}{% if env.MISSING %}set{% endif %}]                   ; []
            {% if true and false and false or true %}a{% else %}b{% endif %}        ; b
            {% for i in (1..3) %}{{ i | plus: 0.5 | ceil }}{% endfor %}             ; 234
            {% assign x = 1 %}{% include plain %}{% include 'plain' %}              ; <1><1>
            {{ "now" | date: "%Y-%m-%d %H:%M:%S %z" }}                              ; 2024-03-01 08:15:30 +0900
            {{ 'now' | date: '%s' | minus: 86400 | date: '%Y%m%d %H' }}             ; 20240229 08
            """)
    void renders(String template, String expected) {
        assertThat(render(template)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {{ 'hunter2' | upcas }}          ; config.yml.liquid, line 2: Liquid has no filter upcas
            {% include 'absent' %}           ; config.yml.liquid, line 2: the include absent needs the file
            {% include absent %}             ; _absent.yml.liquid, which does not exist
            {% include '../plain' %}         ; cannot leave the config's folder
            {% include 'db/broken' %}        ; _broken.yml.liquid, line 2: Liquid has no filter nope
            {% include loop %}               ; includes itself
            {% iff hunter2 %}                ; line 2: this is not valid Liquid
            {{ 1 | divided_by: 0 }}          ; line 2: this Liquid cannot be worked out
            """)
    void mistakesHaveTheirLine(String template, String message) {
        assertThatThrownBy(() -> render("a: 1\n" + template))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    private String convert(String settings) {
        return new Migration(folder)
                .env("PASSWORD", "hunter2")
                .env("HOST", "inner-host")
                .env("STAGE", "prod")
                .file(
                        "job.yml.liquid",
                        "in:\n  type: postgresql\n  host: {{ env.HOST }}\n  database: shop\n" + settings.indent(2)
                                + "out: {type: 'null'}\n")
                .convert("job.yml.liquid");
    }

    @Test
    void aConversionLeavesTheEnvironmentAndTheTimeOpen() {
        String route = convert("""
                port: {{ env.PORT | default: 5432 }}
                password: "{{ env.PASSWORD }}"
                {% assign stage = env.STAGE %}
                table: {% if stage == 'prod' and env.HOST %}orders{% else %}test_orders{% endif %}{% if env.MISSING %}_x{% endif %}
                where: day = '{{ "now" | date: "%s" | minus: 86400 | date: "%Y-%m-%d" }}'
                """);

        assertThat(route)
                .contains(
                        "jdbc:postgresql://{{env:HOST}}:{{env:PORT:5432}}/shop",
                        "{{env:PASSWORD}}",
                        "table:orders\n",
                        "day = '{run-1d:yyyy-MM-dd}'")
                .contains("# a condition depends on env.STAGE")
                .doesNotContain("hunter2", "inner-host", "2024");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            table: {{ env.PASSWORD | upcase }}             ; cannot apply the filter upcase to env.PASSWORD
            table: t{{ "now" | date: "%Y" }}               ; the date would be frozen
            ssl: {{ env.PASSWORD }}                        ; in.ssl comes from {{env:PASSWORD}}
            """)
    void aConversionSaysWhatItCannotLeaveOpen(String setting, String message) {
        assertThatThrownBy(() -> convert("table: t\n" + setting))
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }
}
