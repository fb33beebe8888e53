-- The newest version of each order. The lookback catches those that arrive late.
{{ config(
    enabled=var('ingest_examples', false),
    materialized='incremental_load',
    unique_key='order_id',
    meta={
        'watermark': 'updated_at',
        'lookback': '3 hours',
        'deleted_when': "status = 'cancelled'",
        'expect': {'positive_quantity': 'quantity > 0'},
        'detect_deletes': true,
        'change_feed': true
    }
) }}

select
    order_id,
    customer_id,
    sku,
    quantity,
    status,
    updated_at
from {{ ref('bronze_orders') }}
