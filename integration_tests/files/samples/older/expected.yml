# Written by xlwt and odfpy. The keys are those of ../text/expected.yml.
orders.xls: &orders
  columns: [id, amount, day, paid]
  rows: [['007', '1234.56', '2024-03-01', 'true']]
orders.ods: *orders
