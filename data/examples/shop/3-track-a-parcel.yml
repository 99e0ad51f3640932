# A loop with `until` repeats a step until something has happened.
desc: Poll until a parcel is delivered

runners:
  shop:
    mock: 127.0.0.1:0
    routes:
      - get: /parcels/{id}/scans/0
        body: {parcel: "{{ request.params.id }}", state: packed}
      - get: /parcels/{id}/scans/1
        body: {parcel: "{{ request.params.id }}", state: on_its_way}
      - get: /parcels/{id}/scans/{number}
        body: {parcel: "{{ request.params.id }}", state: delivered, left_at: front desk}
  req: "{{ mocks.shop.url }}"

vars:
  parcel: P-7731

steps:
  track:
    desc: Ask for the next scan
    loop:
      # The step fails if `until` is still false after this many rounds.
      count: 10
      interval: 100ms
      until: current.res.body.state == "delivered"
    req:
      # `i` counts the rounds from 0.
      /parcels/{{ vars.parcel }}/scans/{{ i }}:
        get: {}

  delivered:
    desc: The last scan says where it is
    test: |
      steps.track.res.body.parcel == vars.parcel
      && steps.track.res.body.left_at == "front desk"
