{# A text as it stands between the quotes of ASCII-only JSON. dbt 2's `tojson` leaves other characters as they are. #}
{% macro json_escaped(text) %}
    {% set json = namespace(text=tojson(text)[1:-1]) %}
    {% for character in modules.re.findall('[^ -~]', json.text) %}
        {% set json.text = json.text | replace(character, dbt_ingest.json_escape(character)) %}
    {% endfor %}
    {% do return(json.text) %}
{% endmacro %}


{# JSON spells a character beyond 16 bits as two surrogates. #}
{% macro json_escape(character) %}
    {% set point = dbt_ingest.code_point(character) %}
    {% set units = [point] %}
    {% if point >= 65536 %}
        {% set units = [55296 + (point - 65536) // 1024, 56320 + point % 1024] %}
    {% endif %}
    {% set parts = [] %}
    {% for unit in units %}
        {% do parts.append('\\u') %}
        {% for place in [4096, 256, 16, 1] %}
            {% do parts.append('0123456789abcdef'[unit // place % 16]) %}
        {% endfor %}
    {% endfor %}
    {% do return(parts | join) %}
{% endmacro %}


{# Jinja has no `ord`, so this decodes the UTF-8 bytes that `urlencode` shows of a character that it must escape. #}
{% macro code_point(character) %}
    {% set digits = '0123456789ABCDEF' %}
    {% set bytes = [] %}
    {% for pair in (character | urlencode).split('%')[1:] %}
        {% do bytes.append(digits.find(pair[0]) * 16 + digits.find(pair[1])) %}
    {% endfor %}
    {# The first byte's high bits give the length, and each further byte adds six bits. #}
    {% set point = namespace(value=bytes[0] % [128, 32, 16, 8][bytes | length - 1]) %}
    {% for byte in bytes[1:] %}
        {% set point.value = point.value * 64 + byte % 64 %}
    {% endfor %}
    {% do return(point.value) %}
{% endmacro %}
