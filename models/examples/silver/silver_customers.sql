-- Each customer's last change by `lsn`, in whatever order the changes arrive.
{{ config(
    enabled=var('ingest_examples', false),
    materialized='cdc_merge',
    unique_key='customer_id',
    meta={'sequence_by': 'lsn', 'operation': 'op', 'detect_deletes': true, 'change_feed': true}
) }}

select
    customer_id,
    name,
    city,
    lsn,
    op
from {{ ref('bronze_customer_changes') }}
