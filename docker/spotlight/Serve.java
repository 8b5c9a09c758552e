import com.sun.grizzly.http.SelectorThread;
import com.sun.grizzly.http.servlet.ServletAdapter;
import com.sun.jersey.api.core.ClassNamesResourceConfig;
import com.sun.jersey.spi.container.servlet.ServletContainer;
import java.net.InetAddress;
import org.dbpedia.spotlight.web.rest.Server;
import org.dbpedia.spotlight.web.rest.resources.Annotate;

/**
 * Serves Spotlight's /rest/annotate on loopback: java Serve.java MODEL_FOLDER PORT. Spotlight's own main class listens
 * on every interface, and has no option to do otherwise.
 */
public class Serve {
    public static void main(String[] arguments) throws Exception {
        Server.initSpotlightConfiguration(arguments[0]);

        ServletAdapter jersey = new ServletAdapter(new ServletContainer());
        jersey.setContextPath("/rest");
        jersey.addInitParameter(ServletContainer.RESOURCE_CONFIG_CLASS, ClassNamesResourceConfig.class.getName());
        jersey.addInitParameter(ClassNamesResourceConfig.PROPERTY_CLASSNAMES, Annotate.class.getName());
        jersey.addInitParameter(ClassNamesResourceConfig.FEATURE_DISABLE_WADL, "true");

        SelectorThread server = new SelectorThread();
        server.setAddress(InetAddress.getByName("127.0.0.1"));
        server.setPort(Integer.parseInt(arguments[1]));
        server.setAdapter(jersey);
        server.listen();
        System.out.println("Spotlight is at http://127.0.0.1:" + arguments[1]);
        Thread.currentThread().join();
    }
}
