package io.lakeviews.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lakeviews.contracts.api.Lineage;
import io.lakeviews.contracts.api.ViewStatus;
import io.lakeviews.contracts.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** The console in headless Chromium. A screenshot of each page goes to {@code target/screenshots}. */
class ConsoleSystemIT {
    private static final String HTML = "<img src=x onerror=alert(1)>";

    private ChromeDriver browser;

    @BeforeEach
    void openBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1360,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    @AfterEach
    void closeBrowser() {
        browser.quit();
    }

    @Test
    void followsAViewFromItsCreationToAFailureAndASchedule() throws Exception {
        Lakehouse house = AllInOne.lakehouse("main");
        browser.get(house.server().url());
        shows("sign-in", "Sign in");
        browser.get(AllInOne.consoleLink());
        shows("empty", "Needs attention");
        assertThat(AllInOne.http(
                                "POST",
                                "/api/sign-in",
                                "",
                                "{'code': '" + AllInOne.consoleLink().replaceFirst(".*/", "") + "'}")
                        .statusCode())
                .isEqualTo(400);

        Files.writeString(Files.createDirectories(house.path("Files/returns")).resolve("a.csv"), "id\n1\n");
        run("""
                CREATE SCHEMA shop; USE shop;
                CREATE TABLE orders AS SELECT id, IF(id = 0, '%s', 'bike') AS item, id AS amount FROM range(50);
                CREATE MATERIALIZED LAKE VIEW returns USING OneLake_Files OPTIONS (format csv, path 'Files/returns/', header true);
                CREATE MATERIALIZED LAKE VIEW lines (CONSTRAINT paid CHECK (amount > 0) ON MISMATCH DROP, CONSTRAINT sane CHECK (amount < 1000))
                  COMMENT '%1$s' AS SELECT * FROM orders LEFT ANTI JOIN returns USING (id);
                CREATE MATERIALIZED LAKE VIEW `<b>totals` AS SELECT item, sum(amount) AS total FROM lines GROUP BY item;
                CREATE MATERIALIZED LAKE VIEW broken (CONSTRAINT c CHEK (x)) AS SELECT 1""".formatted(HTML));
        shows("sql", "FIRST_BUILD", "SYNTAX_ERROR");
        assertThat(
                        browser.executeScript(
                                "const e = document.querySelector('textarea'); return e.value.slice(e.selectionStart, e.selectionEnd)"))
                .isEqualTo("CHEK");

        click("Lineage");
        browser.findElement(By.cssSelector("input[type=search]")).sendKeys("shop");
        shows("lineage", "<b>totals", "Files/returns/");
        house.sql("INSERT INTO shop.orders VALUES (60, 'bell', 5)");
        await().ignoreExceptions()
                .until(() -> browser.findElement(By.cssSelector("[data-name*='totals']"))
                        .getText()
                        .replace('\n', ' ')
                        .matches(".*2 rows ?Incremental.*"));
        shows("lineage");

        house.sql("INSERT INTO shop.orders VALUES (61, '" + HTML + "', 5000)");
        click("Overview");
        shows("overview", "CONSTRAINT_VIOLATED", HTML, "Waits for shop.lines");
        click("shop.lines");
        shows("view", "COMMENT '" + HTML, "0 " + HTML + " 0 [paid]", "LEFT ANTI join", "bike");
        click("Runs");
        shows("runs", "Refreshes by policy");
        browser.findElement(By.xpath("//tr[td/span[.='Failed']]//a")).sendKeys(Keys.ENTER);
        shows("run", "Fix the source", HTML);
        click("Quality");
        shows("quality", "paid", "sane");

        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        click("Schedules");
        browser.findElement(By.name("name")).sendKeys("nightly", Keys.ENTER);
        shows("schedules", "Daily at 06:00");
        browser.findElement(By.xpath("//button[.='Pause']")).click();
        shows("paused", "Paused");
    }

    @Test
    void drawsALineageOfAThousandViews() throws Exception {
        browser.get(AllInOne.lakehouse("main").server().url());
        browser.findElement(By.name("token"))
                .sendKeys(Files.readString(AllInOne.home().resolve("token")), Keys.ENTER);
        shows("signed-in", "Needs attention");
        // Only the drawing is under test, so the page is handed the graph.
        Random random = new Random(1);
        List<Lineage.Node> nodes = IntStream.range(0, 2000)
                .mapToObj(i -> new Lineage.Node(
                        "n" + i, i < 1000 ? "table" : "view", i < 1000 ? null : ViewStatus.State.Fresh, null))
                .toList();
        List<Lineage.Edge> edges = IntStream.range(1000, 2000)
                .boxed()
                .flatMap(i -> Stream.of(i - 1000, random.nextInt(i)).map(from -> new Lineage.Edge("n" + from, "n" + i)))
                .toList();
        long start = System.nanoTime();
        browser.executeScript(
                "const real = fetch, graph = arguments[0]; fetch = (path, how) => path === 'api/lineage' ? Promise.resolve(new Response(graph)) : real(path, how); location.hash = '#/lineage'",
                Json.write(new Lineage(nodes, edges)));
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> browser.executeScript("return document.querySelectorAll('.node').length")
                        .equals(2000L));
        browser.getScreenshotAs(OutputType.BYTES);
        System.out.println("A lineage of 1,000 views was drawn in "
                + Duration.ofNanos(System.nanoTime() - start).toMillis() + " ms");
        browser.findElement(By.cssSelector("input[type=search]")).sendKeys("n1999");
        await().until(() -> browser.findElements(By.className("node")).size() < 100);
    }

    private void run(String sql) {
        click("SQL");
        browser.findElement(By.tagName("textarea")).sendKeys(sql, Keys.chord(Keys.CONTROL, Keys.ENTER));
    }

    private void click(String link) {
        String before = browser.getCurrentUrl();
        await().ignoreExceptions().until(() -> {
            browser.findElement(By.linkText(link)).click();
            return !browser.getCurrentUrl().equals(before);
        });
    }

    private void shows(String screenshot, String... texts) throws IOException {
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(browser.findElement(By.tagName("main"))
                                .getText()
                                .replaceAll("\\s+", " "))
                        .doesNotContain("Loading")
                        .contains(Stream.concat(Stream.of(""), Arrays.stream(texts))
                                .toList()));
        assertThat(browser.findElements(By.cssSelector("img, b")))
                .extracting(WebElement::getTagName)
                .isEmpty();
        Files.write(
                Files.createDirectories(Checkout.ROOT.resolve("system-tests/target/screenshots"))
                        .resolve(screenshot + ".png"),
                browser.getScreenshotAs(OutputType.BYTES));
    }

    private static File onPath(String program) {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow();
    }
}
