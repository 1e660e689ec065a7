"""Each learner's usual departures from Weka, a file for each."""
