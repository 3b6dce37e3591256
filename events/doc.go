// Package events is the vocabulary that hone's stages share.
//
// A run is one append-only log. It opens with [Started], and each process that
// takes it up adds a [Session]. A new configuration then goes this way:
//
//	selector      Demand     asks for configurations
//	generator     Pool       says where to look for them
//	modeler       Shortlist  picks the most promising
//	selector      Request    makes one a trial
//	compiler      Built      builds it
//	selector      Round      orders samples, to be taken in a row on one host
//	runner        Sample     takes one
//	statistician  Estimate   says what the round showed
//
// A repeat needs only the last three. [Clock] events tell the time, and
// [Finished] closes the log. All state is a fold of these events; [Ledger] is
// the fold that every stage starts from.
package events
