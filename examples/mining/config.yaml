# Each project has its versions, oldest first. Quote those that look like numbers.
#   repository  where to clone it from; needed when the versions are git revisions
#   shards      how many jobs share its pairs; default 1
#   options     more arguments for `suitescope evolve`
projects:
  commons-csv:
    versions:
      - mvn:org.apache.commons:commons-csv:1.1
      - mvn:org.apache.commons:commons-csv:1.2
      - mvn:org.apache.commons:commons-csv:1.3
    shards: 2
  # gson:
  #   repository: https://github.com/google/gson.git
  #   versions: ["1.1", "1.2"]
  #   options: [--java-home, /usr/lib/jvm/java-8-openjdk-amd64]
