sources: [../../tally.asl]
actions: [Add]
