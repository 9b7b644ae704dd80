package postgres

var AfterMigrate = afterMigrate
