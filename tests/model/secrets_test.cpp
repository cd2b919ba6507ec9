// What is learned stays for the life of the process, so each test has names and values of its own.
#include "model/secrets.hpp"

#include <gmock/gmock.h>

#include "model/masking.hpp"
#include "model/secret_syntax.hpp"

namespace paceline::test {
namespace {

TEST(Secrets, AreToldByTheirSurroundings) {
  const Settings masks{
      {"https://bot:pw@a.test/r.git", "https://bot:***@a.test/r.git"},
      {"'db://bot:p@ss@a.test:5/x' y", "'db://bot:***@a.test:5/x' y"},
      {"https://bot:a/b+c@a.test/r", "https://bot:***@a.test/r"},
      {"postgres://bot:12/pw@h/db", "postgres://bot:***@h/db"},
      {"postgres://bot:a@b.c/pw@h/db", "postgres://bot:***@h/db"},
      {"https://bot:a@b/pw@10.0.0.1/r", "https://bot:***@10.0.0.1/r"},
      {"https://bot:a/b@c@a.test/r", "https://bot:***@a.test/r"},
      {"git+https://bot:pw@a.test/r.git@next", "git+https://bot:***@a.test/r.git@next"},
      {"postgres://bot:pw@h/db?mail=me@a.test", "postgres://bot:***@h/db?mail=me@a.test"},
      {"DSN=bot:p:w@1@tcp(h:3306)/db", "DSN=bot:***@tcp(h:3306)/db"},
      {"'bot:pw@unix(/run/s)/db' bot:pw@/db", "'bot:***@unix(/run/s)/db' bot:***@/db"},
      {"curl -x bot:pw@proxy:3128 bot:pw@a.test/x", "curl -x bot:***@proxy:3128 bot:***@a.test/x"},
      {"https_proxy=bot:pw@a.test bot:pw@10.0.0.5 bot:pw@localhost/db",
       "https_proxy=bot:***@a.test bot:***@10.0.0.5 bot:***@localhost/db"},
      {"curl -su bot:pw --proxy-user bot:pw h", "curl -su bot:*** --proxy-user bot:*** h"},
      {"curl -ubot:pw -fsSLubot:pw -u me@a.test:pw h",
       "curl -ubot:*** -fsSLubot:*** -u me@a.test:*** h"},
      {R"(curl -u "bot:my pw" --user='bot:a b' -u bot:1234 -u bot:'c d' h)",
       R"(curl -u "bot:***" --user='bot:***' -u bot:*** -u bot:'***' h)"},
      {"docker run -u me:us image curl -u bot:pw", "docker run -u me:us image curl -u bot:***"},
      {"/bin/mysql -ubot -ppw db; mysqlslap -p'a b'",
       "/bin/mysql -ubot -p*** db; mysqlslap -p'***'"},
      {"sshpass -p pw ssh -p 22 h", "sshpass -p *** ssh -p 22 h"},
      {"redis-benchmark -p 6379 -a pw", "redis-benchmark -p 6379 -a ***"},
      {"docker login -p pw h; docker login \\\n -p=pw",
       "docker login -p *** h; docker login \\\n -p=***"},
      {"mysql -e 'SELECT 1; SELECT 2;' -ppw", "mysql -e 'SELECT 1; SELECT 2;' -p***"},
      {"redis-cli --pass pw", "redis-cli --pass ***"},
      {"curl -u made_up_key_12: --oauth2-bearer pw", "curl -u ***: --oauth2-bearer ***"},
      {"Server=a;Uid=bot;Pwd=hunter2xyz;", "Server=a;Uid=bot;Pwd=***;"},
      {"jdbc:oracle:thin:bot/pw@h:1521:x", "jdbc:oracle:thin:bot/***@h:1521:x"},
      {"jdbc:oracle:oci:bot/p@w@//h/x", "jdbc:oracle:oci:bot/***@//h/x"},
      {"jdbc:mysql://bot:pw@h:1/db", "jdbc:mysql://bot:***@h:1/db"},
      {"sqlplus -s bot/pw@h @q.sql@command", "sqlplus -s bot/***@h @q.sql@command"},
      {"redis://:pw@a.test", "redis://:***@a.test"},
      {"https://made_up_1@a.test/r", "https://***@a.test/r"},
      {"https://made_up_1:x-oauth-basic@a.test", "https://***:x-oauth-basic@a.test"},
      {"curl http://u:p@a.test@command", "curl http://u:***@a.test@command"},
      {"https://a.test/d?n=1&token=abc123&m=2", "https://a.test/d?n=1&token=***&m=2"},
      {"A_TOKEN=x PGPASSWORD=1234 ./run", "A_TOKEN=*** PGPASSWORD=*** ./run"},
      {"export A_SECRET='a b'; go", "export A_SECRET='***'; go"},
      {R"(sh -c 'A_SECRET='\''a b'\'' go')", R"(sh -c 'A_SECRET='\''***'\'' go')"},
      {"-DAPI_KEY=x --apiKey=y --password z -n 1",
       "-DAPI_KEY=*** --apiKey=*** --password *** -n 1"},
      {"curl -H 'Authorization: Bearer abc' -H 'X-Api-Key: def' -u bot:ghi x",
       "curl -H 'Authorization: Bearer ***' -H 'X-Api-Key: ***' -u bot:*** x"},
      {R"({"user":"bot","password": "a b"})", R"({"user":"bot","password": "***"})"},
      {"go -password one --secret  two", "go -password *** --secret  ***"},
      {R"(A_SECRET=${A_SECRET:-one} A_PASSWD=a\&b go)",
       "A_SECRET=${A_SECRET:-***} A_PASSWD=*** go"},
      {"GITHUBKEY=made-up-2 A_PW=made-up-3 Uid=me;Pwd=madeup4madeup4;",
       "GITHUBKEY=*** A_PW=*** Uid=me;Pwd=***;"},
      {"env.A_KEY=made-up-1", "env.A_KEY=***"}};
  for (const auto& [text, shown] : masks) {
    EXPECT_EQ(masked(text), shown);
    EXPECT_EQ(masked(shown), shown);
  }
}

TEST(Secrets, AreNotNumbersWordsOrReferences) {
  for (const char* text :
       {"KEY=1 KEY_SIZE=16 MONKEY=x TOKENS=512 TOKENIZERS_PARALLELISM=false",
        "USE_SECRET=true",
        "PWD=/home/me TOKEN_FILE=/run/t",
        "KEY=string sort --key=2,2n",
        "A_TOKEN=$MINE go",
        "hash/hash_key=murmur3_x64_128",
        "docker run -u 1000:1000 x",
        "docker run -u postgres:postgres -p80:80 x",
        "gcc -I/usr/include/mysql -pthread; docker run --name mysql -p3306:3306",
        "mysql -p db && mkdir -pv x",
        "llm --max-token 4k -use:gpu -u http://h",
        R"({"key": "name"})",
        "sort/key=uint64_t/n=1000000@omp",
        "lex/TOKEN=512/n=4@serial",
        "go KEY=1@command",
        "ssh://someone_else@box:22",
        "https://me@a.test/r",
        "curl http://localhost:8080@command",
        "http://a.test:80/x@y",
        "git@host:path git@host:22/r me@h:1 mailto:me@a.test",
        "x/n=1@serial f/threads:4@gbench x/n=1@omp:tuned ns::f@plt",
        "x/url=redis://cache:6379/0@serial",
        "https://h:8080/@scope/pkg https://h:8080/pkg@1.2.3 https://h:8080/r.git@v2",
        "http://h:8080/find?mail=me@a.test http://localhost:8080/users/me@a.test",
        "docker://h:5000/image@sha256:12 image:tag@sha256:12 npm:pkg@1.2.3/x",
        "ssh://git@h:22/r.git@next",
        "jdbc:oracle:thin:@//h:1521/x jdbc:oracle:thin:@h:1521:x",
        "bot:$PASSWORD@tcp(h)/db",
        "omp:tuned@box.test",
        "std::sort@box.test",
        "http://[::1]/x@y",
        "https://bot:${PASSWORD}@a.test",
        "if (A_TOKEN==other)",
        "'A_TOKEN=' 'next'",
        "A_TOKEN=",
        "://",
        "="}) {
    EXPECT_EQ(masked(text), text);
  }
}

TEST(Secrets, OnceLearnedAreMaskedAnywhere) {
  learn_arguments({"run", "--env", "B_PASSWORD=it's two", "--env=B_TOKEN=made-up-b"});
  learn_variable("B_PRIVATE_KEY", "first line of the key\nsecond line of the key\n");
  EXPECT_EQ(masked("got xmade-up-by and it's two."), "got x[B_TOKEN]y and [B_PASSWORD].");
  EXPECT_EQ(masked(shell_line({"env", "B_PASSWORD=it's two", "go"})), "env 'B_PASSWORD=***' go");
  EXPECT_EQ(masked("second line of the key"), "[B_PRIVATE_KEY]");
  EXPECT_THAT(secrets_in("made-up-b"), testing::ElementsAre(Secret{"B_TOKEN", 1, "made-up-b"}));
}

TEST(Secrets, ThatLookOrdinarySpoilNoOtherText) {
  learn_variable("C_KEY", "other");
  learn_variable("C_PASSWORD", "24681357");
  learn_variable("C_SECRET", "postgres");
  EXPECT_EQ(masked("C_KEY=other on the other side"), "C_KEY=*** on the other side");
  EXPECT_EQ(masked("0.24681357 124681357 24681357"), "0.24681357 124681357 [C_PASSWORD]");
  EXPECT_EQ(masked("postgresql said postgres"), "postgresql said [C_SECRET]");
  EXPECT_EQ(masked_name("postgres/select"), "postgres/select");
}

TEST(Secrets, KeepCasesAndSidesApart) {
  Comparison comparison{.base = {"env.D_KEY=a", {{"env.D_KEY", "a"}}},
                        .next = {"env.D_KEY=b", {{"env.D_KEY", "b"}}},
                        .cases = {{.id = {"get http://u:one@d.test"}, .ratio = 2},
                                  {.id = {"get http://u:two@d.test"}}}};
  for (int pass = 0; pass < 2; ++pass) {
    mask_secrets(comparison);
    EXPECT_EQ(comparison.base.label, "env.D_KEY=***");
    EXPECT_EQ(comparison.next.label, "env.D_KEY=***2");
    EXPECT_EQ(comparison.next.settings.at("env.D_KEY"), "***2");
    EXPECT_EQ(comparison.cases[0].id.benchmark, "get http://u:***@d.test");
    EXPECT_EQ(comparison.cases[1].id.benchmark, "get http://u:***2@d.test");
    EXPECT_EQ(comparison.cases[0].ratio, 2);
  }
}

TEST(Secrets, LeaveMasksThatCanBeFoundAgain) {
  EXPECT_EQ(highest_mask("f [100]i32 [INFO] 2**3"), 0);
  for (const char* name : {"get key=***", "get [A_TOKEN]", "get [bot@h]"})
    EXPECT_EQ(highest_mask(name), 1) << name;
  for (const char* name : {"get ***3 ***", "get [A_TOKEN#3]"})
    EXPECT_EQ(highest_mask(name), 3) << name;
}

TEST(Secrets, StayOutOfFileNames) {
  EXPECT_THAT(file_name_for("http://u:madeup@e.test/r"), testing::StartsWith("http___u_____e_"));
  EXPECT_NE(file_name_for("E_TOKEN=a"), file_name_for("E_TOKEN=b"));

  Result old{.id = {"E_TOKEN=madeup go", {}, "command"}};
  old.log = "/logs/E_TOKEN_madeup_go_command-" + digest(old.id.name()) + "-7-0.log";
  EXPECT_THAT(with_secrets_masked(old).log, testing::StartsWith("/logs/***-"));
}

TEST(Secrets, AreTakenOutOfAUrl) {
  EXPECT_EQ(without_login("https://bot:pw@f.test/r.git"), "https://f.test/r.git");
  EXPECT_EQ(without_login("https://made_up_1@f.test/r"), "https://f.test/r");
  for (const char* url : {"ssh://git@f.test/r", "git@f.test:r", "/a/b@c", "https://f.test/a@b"})
    EXPECT_EQ(without_login(url), url);
}

}  // namespace
}  // namespace paceline::test
