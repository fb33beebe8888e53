{# Jinja has no bytes, base64 or character codes, and the two dbts write JSON differently. These work on both. #}

{# A text's UTF-8, as a list of numbers. #}
{% macro feed_text_bytes(text) %}
    {% set printable = ' !"#$%&\'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`'
        ~ 'abcdefghijklmnopqrstuvwxyz{|}~' %}
    {% set bytes = [] %}
    {% for character in text | list %}
        {% if character in printable %}
            {% do bytes.append(32 + printable.index(character)) %}
        {% else %}
            {% for pair in (character | urlencode | lower).split('%')[1:] %}
                {% do bytes.append(16 * '0123456789abcdef'.index(pair[0]) + '0123456789abcdef'.index(pair[1])) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% do return(bytes) %}
{% endmacro %}


{# Each three bytes become four letters of six bits. #}
{% macro base64_text(bytes) %}
    {% set alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/' %}
    {% set letters = [] %}
    {% for group in bytes | batch(3) %}
        {% set padded = group | list + [0, 0] %}
        {% set bits = padded[0] * 65536 + padded[1] * 256 + padded[2] %}
        {% for weight in [262144, 4096, 64, 1] %}
            {% if loop.index0 <= group | length %}
                {% do letters.append(alphabet[(bits // weight) % 64]) %}
            {% else %}
                {% do letters.append('=') %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% do return(letters | join) %}
{% endmacro %}


{# A JSON string with everything beyond ASCII escaped, as dbt 1's tojson writes it. #}
{% macro ascii_json_string(text) %}
    {% if not modules.re.search('[^A-Za-z0-9_. -]', text) %}
        {% do return('"' ~ text ~ '"') %}
    {% endif %}
    {% set pieces = [] %}
    {% for character in text | list %}
        {% set code = dbt_ingest.feed_character_code(character) %}
        {% if code < 127 %}
            {% do pieces.append(tojson(character)[1:-1]) %}
        {% elif code < 65536 %}
            {% do pieces.append(dbt_ingest.json_unit_escape(code)) %}
        {% else %}
            {# A surrogate pair, whose halves begin at D800 and DC00. #}
            {% do pieces.append(dbt_ingest.json_unit_escape(55296 + (code - 65536) // 1024)) %}
            {% do pieces.append(dbt_ingest.json_unit_escape(56320 + (code - 65536) % 1024)) %}
        {% endif %}
    {% endfor %}
    {% do return('"' ~ pieces | join ~ '"') %}
{% endmacro %}


{# In UTF-8 the first byte begins with a mark of the length, and each later one holds six bits. #}
{% macro feed_character_code(character) %}
    {% set bytes = dbt_ingest.feed_text_bytes(character) %}
    {% set marks = [0, 192, 224, 240] %}
    {% set found = namespace(code=bytes[0] - marks[bytes | length - 1]) %}
    {% for byte in bytes[1:] %}
        {% set found.code = found.code * 64 + byte % 64 %}
    {% endfor %}
    {% do return(found.code) %}
{% endmacro %}


{% macro json_unit_escape(code) %}
    {% set digits = [] %}
    {% for weight in [4096, 256, 16, 1] %}
        {% do digits.append('0123456789abcdef'[(code // weight) % 16]) %}
    {% endfor %}
    {% do return('\\u' ~ digits | join) %}
{% endmacro %}
