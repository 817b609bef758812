apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: dugout
spec:
  replicas: 2
  priorities: # a scale-down takes the servers with the most room first
    - {type: Counter, key: lobbies, order: Descending}
  template:
    spec:
      ports:
        - name: http
          containerPort: 7420
          protocol: TCP
      counters:
        lobbies:
          count: 0
          capacity: 100
      template:
        spec:
          terminationGracePeriodSeconds: 390
          containers:
            - name: dugout
              image: dugout
              env:
                - name: DUGOUT_TOKEN
                  valueFrom:
                    secretKeyRef: {name: dugout, key: token}
              resources:
                requests: {cpu: "2", memory: 300Mi}
              volumeMounts:
                - {name: models, mountPath: /models, readOnly: true}
          volumes:
            - name: models
              persistentVolumeClaim: {claimName: dugout-models, readOnly: true}
