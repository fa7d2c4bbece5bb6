/* SQLite's workload: fills an in-memory database, then joins, sorts, groups, updates and rolls back. */
#include <stdio.h>
#include <stdlib.h>

#include "sqlite3.h"

static const char *const statements[] = {
    "CREATE TABLE item(id INTEGER PRIMARY KEY, shelf INTEGER, name TEXT, price REAL, data BLOB)",
    "WITH RECURSIVE n(i, seed) AS (SELECT 1, 7 UNION ALL SELECT i + 1, (seed * 1103515245 + 12345) % 2147483648"
    " FROM n WHERE i < 30000) INSERT INTO item SELECT i, seed % 499, printf('item-%x-%d', seed, i % 97),"
    " (seed % 10000) / 8.0, zeroblob(seed % 60) FROM n",
    "CREATE INDEX by_shelf ON item(shelf, price)",
    "CREATE INDEX by_name ON item(name COLLATE NOCASE)",
    "CREATE TABLE shelf AS SELECT shelf AS id, count(*) AS items, max(price) AS dearest FROM item GROUP BY 1",
    "SELECT count(*), sum(price), min(name), max(name), sum(length(data)) FROM item",
    "SELECT s.id, s.items, i.name FROM shelf s JOIN item i ON i.shelf = s.id AND i.price = s.dearest"
    " ORDER BY s.items DESC, i.name LIMIT 5",
    "SELECT count(*) FROM item WHERE name LIKE '%a%b%' OR name GLOB '*-[0-3]?'",
    "SELECT id, total FROM (SELECT id, sum(price) OVER (PARTITION BY shelf ORDER BY id ROWS 3 PRECEDING) AS total"
    " FROM item) ORDER BY total DESC, id LIMIT 5",
    "SELECT sum(json_extract(json_object('a', json_array(id, shelf), 'b', name), '$.a[1]')) FROM item",
    "CREATE TABLE log(id INTEGER, was REAL)",
    "CREATE TRIGGER keep AFTER UPDATE ON item BEGIN INSERT INTO log VALUES (old.id, old.price); END",
    "UPDATE item SET price = price * 1.25, name = upper(name) WHERE id % 3 = 0",
    "BEGIN; DELETE FROM item WHERE shelf % 2 = 0; SELECT count(*) FROM item; ROLLBACK",
    "SELECT count(*), sum(was), date('2000-01-01', '+' || count(*) || ' days') FROM log",
    "SELECT count(*) FROM (SELECT substr(name, 6, 4) FROM item EXCEPT SELECT hex(id) FROM log)",
    "SELECT missing FROM item",
    "VACUUM; PRAGMA integrity_check",
};

static int print_row(void *unused, int count, char **values, char **names) {
    (void)unused;
    (void)names;
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(void) {
    sqlite3 *database;
    if (sqlite3_open(":memory:", &database) != SQLITE_OK)
        return EXIT_FAILURE;
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++)
        if (sqlite3_exec(database, statements[i], print_row, NULL, NULL) != SQLITE_OK)
            printf("error: %s\n", sqlite3_errmsg(database));
    return sqlite3_close(database);
}
