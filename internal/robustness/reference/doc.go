// Package reference drives a real server on each database with random requests, and compares
// every answer with that of a plain model in memory.
package reference
