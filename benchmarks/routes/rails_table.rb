# Print a request for each route of a Rails application, with the action that Action Pack picks.
# Only the file of routes is loaded: whatever else of the application it names is a stand-in that says yes.
require "action_controller"
require "json"

class StandIn
  def method_missing(*) = self
  def respond_to_missing?(name, *) = %i[matches? call].include?(name)
  def each = nil
end

def Object.const_missing(_name) = Module.new.tap do |stand_in|
  def stand_in.const_missing(name) = Object.const_missing(name)
  def stand_in.method_missing(*) = StandIn.new
  def stand_in.matches?(*) = true
  def stand_in.call(*) = nil
end

ROUTES = ActionDispatch::Routing::RouteSet.new
module Rails
  def self.application = StandIn.new.tap { |application| def application.routes = ROUTES }
  def self.env = ActiveSupport::StringInquirer.new("production")
end
class ActionDispatch::Routing::Mapper
  def mount(*, **) = nil
  def use_doorkeeper = nil
end
load ARGV[0]

def action_at(controller, action)
  path = "app/controllers/#{controller}_controller.rb"
  at = File.exist?(path) && File.readlines(path).index { |line| line.match?(/^\s*def #{action}\b/) }
  [path, at + 1, at + 1] if at
end

rows = ROUTES.routes.flat_map do |route|
  url = route.path.spec.to_s
  nil while url.sub!(/\([^()]*\)/, "")
  url = url.gsub(/[:*](\w+)/) do
    rule = route.requirements[$1.to_sym]
    ["7", "abc", "issues", "a.b"].find { |sample| !rule.is_a?(Regexp) || /\A(?:#{rule})\z/.match?(sample) } || "7"
  end
  (route.verb.empty? ? ["GET"] : route.verb.split("|")).filter_map do |verb|
    request = ActionDispatch::Request.new(Rack::MockRequest.env_for(url, method: verb))
    picked = ROUTES.router.to_enum(:recognize, request).first&.last
    place = picked && picked[:controller] && action_at(picked[:controller], picked[:action])
    [verb, url, [place]] if place
  end
end
puts JSON.generate(rows.uniq)
