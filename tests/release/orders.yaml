version: 1
screen: 800x600
steps:
  - stub_request:
      har: orders.har
  - stub_plugin:
      channel: acme/config
      result: Bo
  - wait_for:
      text: Hello Bo
  - tap:
      text: Load
  - wait_for:
      text: 'Load: 200 {"real": 1,*'
  - tap:
      text: Order
  - wait_for:
      request: /orders
      method: POST
      body:
        item: Tea
  - wait_for:
      text: 'Order: 200 {"real": 2,*'
  - tap:
      text: Visit
  - wait_for:
      text: 'Visit: Visits 1 1 1 1'
