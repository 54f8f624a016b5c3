// The statements that the catalog runs itself. Queries and conditions are passed on as they were written.
grammar ViewSql;

options { caseInsensitive = true; }

statement : command EOF;

command
    : EXPLAIN? CREATE (OR REPLACE)? view (IF NOT EXISTS)? name clause* (AS query=rest)?  # createView
    | EXPLAIN view name                                                                  # explainView
    | SHOW MATERIALIZED LAKE VIEWS ((IN | FROM) name)?                                   # showViews
    | SHOW CREATE view name                                                              # showCreate
    | ALTER view from=name RENAME TO to=name                                             # renameView
    | ALTER (view | TABLE) name propertyChange                                           # alterView
    | ALTER (WORKSPACE | LAKEHOUSE) name? propertyChange                                 # alterDefaults
    | DROP view (IF EXISTS)? name PURGE?                                                 # dropView
    | REFRESH view name FULL?                                                            # refreshView
    | CREATE SHORTCUT (IF NOT EXISTS)? (name | path=STRING) TO target=STRING             # createShortcut
    | DROP SHORTCUT (IF EXISTS)? (name | path=STRING)                                    # dropShortcut
    | USE (SCHEMA | DATABASE | NAMESPACE | LAKEHOUSE | CATALOG)? name                    # use
    | SET rest?                                                                          # set
    | RESET rest?                                                                        # reset
    ;

view : MATERIALIZED LAKE VIEW;

clause
    : '(' viewRule (','? viewRule)* ')'  # rules
    | PARTITIONED BY columns             # partitioning
    | COMMENT '='? STRING                # comment
    | TBLPROPERTIES properties           # tableProperties
    | USING word                         # using
    | OPTIONS properties                 # fileOptions
    ;

viewRule
    : CONSTRAINT word CHECK '(' condition=balanced ')' (ON MISMATCH action=(DROP | FAIL | WARN))?  # constraint
    | CONSTRAINT word UNIQUE columns                                                              # unique
    | CONSTRAINT word ROW COUNT BETWEEN least=number AND most=number                              # rowCount
    | CONSTRAINT word VIOLATIONS AT MOST number PERCENT                                           # tolerance
    | REFRESH_HINT word UNIQUE columns                                                            # hint
    ;

propertyChange
    : SET (TBLPROPERTIES | PROPERTIES) properties
    | UNSET (TBLPROPERTIES | PROPERTIES) (IF EXISTS)? '(' key (',' key)* ')'
    ;

columns    : '(' word (',' word)* ')';
properties : '(' (property (',' property)* ','?)? ')';
property   : key '='? value;
key        : STRING | name;
value      : STRING | ~(STRING | ',' | ')' | '=') ~(',' | ')')*;
balanced   : ('(' balanced? ')' | ~('(' | ')'))+;
number     : WORD ('.' WORD)?;
rest       : .+?;
name       : word ('.' word)*;

word
    : WORD | QUOTED | ALTER | BY | CATALOG | CHECK | COMMENT | CONSTRAINT | CREATE | DATABASE | DROP | EXISTS | EXPLAIN
    | FAIL | FROM | FULL | IF | IN | LAKE | LAKEHOUSE | MATERIALIZED | MISMATCH | NAMESPACE | NOT | ON | OPTIONS | OR
    | PARTITIONED | PROPERTIES | PURGE | REFRESH | REFRESH_HINT | RENAME | REPLACE | RESET | SCHEMA | SET | SHORTCUT
    | SHOW | TABLE | TBLPROPERTIES | TO | UNIQUE | UNSET | USE | USING | VIEW | VIEWS | WARN | WORKSPACE
    | AND | AT | BETWEEN | COUNT | MOST | PERCENT | ROW | VIOLATIONS
    ;

ALTER : 'ALTER';
AND : 'AND';
AT : 'AT';
BETWEEN : 'BETWEEN';
COUNT : 'COUNT';
MOST : 'MOST';
PERCENT : 'PERCENT';
ROW : 'ROW';
VIOLATIONS : 'VIOLATIONS';
AS : 'AS';
BY : 'BY';
CATALOG : 'CATALOG';
CHECK : 'CHECK';
COMMENT : 'COMMENT';
CONSTRAINT : 'CONSTRAINT';
CREATE : 'CREATE';
DATABASE : 'DATABASE';
DROP : 'DROP';
EXISTS : 'EXISTS';
EXPLAIN : 'EXPLAIN';
FAIL : 'FAIL';
FROM : 'FROM';
FULL : 'FULL';
IF : 'IF';
IN : 'IN';
LAKE : 'LAKE';
LAKEHOUSE : 'LAKEHOUSE';
MATERIALIZED : 'MATERIALIZED';
MISMATCH : 'MISMATCH';
NAMESPACE : 'NAMESPACE';
NOT : 'NOT';
ON : 'ON';
OPTIONS : 'OPTIONS';
OR : 'OR';
PARTITIONED : 'PARTITIONED';
PROPERTIES : 'PROPERTIES';
PURGE : 'PURGE';
REFRESH : 'REFRESH';
REFRESH_HINT : 'REFRESH_HINT';
RENAME : 'RENAME';
REPLACE : 'REPLACE';
RESET : 'RESET';
SCHEMA : 'SCHEMA';
SET : 'SET';
SHORTCUT : 'SHORTCUT';
SHOW : 'SHOW';
TABLE : 'TABLE';
TBLPROPERTIES : 'TBLPROPERTIES';
TO : 'TO';
UNIQUE : 'UNIQUE';
UNSET : 'UNSET';
USE : 'USE';
USING : 'USING';
VIEW : 'VIEW';
VIEWS : 'VIEWS';
WARN : 'WARN';
WORKSPACE : 'WORKSPACE';

SEMICOLON : ';';
STRING
    : '\'' (~['\\] | '\\' . | '\'\'')* '\''
    | '"' (~["\\] | '\\' . | '""')* '"'
    | 'R\'' ~'\''* '\''
    | 'R"' ~'"'* '"'
    ;
QUOTED        : '`' (~'`' | '``')* '`';
WORD          : [A-Z0-9_\u0080-\u009F\u00A1-\uFEFE]+;
LINE_COMMENT  : '--' ~[\r\n]* -> channel(HIDDEN);
BLOCK_COMMENT : '/*' { Comments.skip(this); } -> channel(HIDDEN);
SPACE         : [ \t\r\n\f\u00A0\uFEFF]+ -> channel(HIDDEN);
OTHER         : .;
