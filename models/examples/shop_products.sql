-- Stands for a source: the whole product list, as extracted on each `day`.
-- It is no seed, because dbt takes far longer to parse a seed, even one that is switched off.
{{ config(enabled=var('ingest_examples', false), materialized='table') }}

select
    products.day,
    products.sku,
    products.name,
    cast(products.price as decimal(10, 2)) as price
from (
    values
    (1, '0010', 'Kettle', 24.50),
    (1, '0020', 'Teapot', 18.00),
    (2, '0010', 'Kettle', 24.50),
    (2, '0020', 'Teapot', 16.00),
    (2, '0030', 'Cup', 4.75)
) as products (day, sku, name, price)
