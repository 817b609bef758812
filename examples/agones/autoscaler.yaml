apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: dugout
spec:
  fleetName: dugout
  policy:
    type: Counter
    counter:
      key: lobbies
      bufferSize: 50 # keep room for this many more lobbies
      minCapacity: 100
      maxCapacity: 2000
