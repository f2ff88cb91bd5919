format: 1
titel: A misspelt key
