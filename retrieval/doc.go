// Package retrieval decides what is recalled: records in, context out.
//
// [Split] and [Terms] analyze text when it is stored. An [Index] holds the
// results for one tier of one scope, and ranks them against a query. [Pack]
// merges the best of several indexes into a block of context that fits a token
// budget. The package does no I/O, so every database ranks alike.
//
// Scores and order may improve in any release. The bytes from Split, Terms and
// [Quantize] stay readable in every later one.
package retrieval
